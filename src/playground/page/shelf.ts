import { DATA } from "./data";
import { type Draft, draftFrom } from "./draft";

const OWN = "whorl model ";
const EXAMPLE = "example ";
const LAST_OPEN = "whorl open";

/** A browser may refuse storage altogether, or have no more room. */
function tried<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function parsed(json: string | null | undefined): Record<string, unknown> {
  return { ...tried(() => JSON.parse(json ?? "")) };
}

export interface Listed {
  readonly id: string;
  readonly title: string;
}

/**
 * The examples and the user's own models, of which one is open. Each own model has its own key in the browser's
 * storage, and only an edit or `remove` ever writes to it, so opening something else cannot cost the user any text.
 */
export class Shelf {
  id = "";
  draft: Draft = { name: "", text: "", defines: "", fairness: "none" };
  /** Own models that the browser has refused to store. */
  private readonly unstored = new Map<string, Draft>();

  constructor() {
    // Each tab comes back to its own model, and a new tab to the latest.
    const last = parsed(tried(() => sessionStorage.getItem(LAST_OPEN) ?? localStorage.getItem(LAST_OPEN)));
    const draft = this.read(`${last.id}`);
    if (draft) this.show(`${last.id}`, draftFrom({ ...last, name: draft.name, text: draft.text }) ?? draft);
    else this.open(this.examples[0].id);
  }

  get examples(): Listed[] {
    return DATA.examples.map(({ name, title }) => ({ id: EXAMPLE + name, title }));
  }

  /** The oldest first. */
  get own(): Listed[] {
    const ids = new Set([...(tried(() => Object.keys(localStorage)) ?? []), ...this.unstored.keys()]);
    return [...ids].sort().flatMap((id) => {
      const draft = id.startsWith(OWN) ? this.read(id) : undefined;
      return draft ? { id, title: draft.name } : [];
    });
  }

  get isOwn(): boolean {
    return this.id.startsWith(OWN);
  }

  get hasUnstored(): boolean {
    return this.unstored.size > 0;
  }

  open(id: string): void {
    const draft = this.read(id);
    if (draft) this.show(id, draft);
  }

  /** Opens the own model that is equal to it, or else makes one. */
  add(draft: Draft): void {
    const isEqual = ({ id }: Listed): boolean => {
      const other = this.read(id);
      return other?.text === draft.text && other.defines === draft.defines && other.fairness === draft.fairness;
    };
    const equal = this.own.find(isEqual);
    if (equal) this.open(equal.id);
    else this.copy(draft);
  }

  /** An example is copied at its first edit. So is a model that another tab has changed meanwhile. */
  change(part: Partial<Draft>): void {
    const draft = { ...this.draft, ...part };
    if (this.isOwn && this.read(this.id)?.text === this.draft.text) this.store(this.id, draft);
    else if (draft.text === this.draft.text) this.show(this.id, draft);
    else this.copy(draft);
  }

  remove(): void {
    this.unstored.delete(this.id);
    tried(() => localStorage.removeItem(this.id));
    this.open((this.own.at(-1) ?? this.examples[0]).id);
  }

  private copy(draft: Draft): void {
    const taken = new Set(this.own.map(({ title }) => title));
    let { name } = draft;
    for (let number = 2; taken.has(name); number++) name = draft.name.replace(/(-\d+)?(\.\w+)?$/, `-${number}$2`);
    this.store(`${OWN}${Date.now()} ${Math.random()}`, { ...draft, name });
  }

  private store(id: string, draft: Draft): void {
    this.unstored.set(id, draft);
    tried(() => {
      localStorage.setItem(id, JSON.stringify(draft));
      this.unstored.delete(id);
    });
    this.show(id, draft);
  }

  private show(id: string, draft: Draft): void {
    this.id = id;
    this.draft = draft;
    const place = JSON.stringify({ id, defines: draft.defines, fairness: draft.fairness });
    tried(() => sessionStorage.setItem(LAST_OPEN, place));
    tried(() => localStorage.setItem(LAST_OPEN, place));
  }

  private read(id: string): Draft | undefined {
    if (!id.startsWith(OWN)) return draftFrom(DATA.examples.find(({ name }) => EXAMPLE + name === id));
    return this.unstored.get(id) ?? draftFrom(parsed(tried(() => localStorage.getItem(id))));
  }
}
