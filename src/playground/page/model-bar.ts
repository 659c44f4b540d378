import { button, element, fill } from "../../report/html/page/dom";
import { type Draft, draftInFile, draftInLink, holdsModel, linkTo } from "./draft";
import type { Listed, Shelf } from "./shelf";

const NEW_MODEL: Draft = {
  name: "model.pml",
  text: `byte count;

active [2] proctype Worker() {
  byte seen;
  seen = count;
  count = seen + 1
}

ltl both { <> (count == 2) }
`,
  defines: "",
  fairness: "none",
};

/** Chooses, opens, saves and shares models. `onOpen` is called when the shelf has another one open. */
export class ModelBar {
  private readonly list = Object.assign(element("select", "models"), { ariaLabel: "Model" });
  private readonly picker = Object.assign(element("input", ""), { type: "file", hidden: true });
  private readonly remove = this.action("Delete", "Delete this model from the browser", () => this.confirmRemoval());
  readonly root = element(
    "div",
    "toolbar",
    this.list,
    this.action("New", "Start a model", () => this.add(NEW_MODEL, "")),
    this.action("Open", "Open a file (Ctrl+O)", () => this.pick()),
    this.action("Save", "Save as a file (Ctrl+S)", () => this.save()),
    this.action("Share", "Make a link that holds the model", () => void this.share()),
    this.remove,
    this.picker,
  );

  constructor(
    private readonly shelf: Shelf,
    private readonly onOpen: () => void,
    private readonly tell: (...message: (string | Node)[]) => void,
  ) {
    this.list.addEventListener("change", () => {
      shelf.open(this.list.value);
      onOpen();
    });
    this.picker.addEventListener("change", async () => {
      for (const file of this.picker.files ?? []) this.add(await draftInFile(file), file.name);
      this.picker.value = "";
    });
  }

  update(): void {
    const { examples, own, id, isOwn } = this.shelf;
    const group = (label: string, models: readonly Listed[]): HTMLElement[] => {
      const options = models.map((model) => new Option(model.title, model.id));
      return models.length > 0 ? [Object.assign(element("optgroup", "", ...options), { label })] : [];
    };
    fill(this.list, [...group("Examples", examples), ...group("Your models", own)]).value = id;
    this.remove.hidden = !isOwn;
  }

  /** A shared model is only shown. Running it is the reader's choice. */
  async followLink(): Promise<void> {
    const { hash } = location;
    if (!holdsModel(hash)) return;
    this.add(await draftInLink(hash), "the link");
    // The address would otherwise go on showing a text that the user has since edited.
    history.replaceState(null, "", location.href.split("#")[0]);
  }

  pick(): void {
    this.picker.click();
  }

  save(): void {
    const { name, text } = this.shelf.draft;
    const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
    // Whoever made a link chose its name, and must not choose what kind of file it is.
    const download = /\.(pml|promela|prom|spin)$/i.test(name) ? name : `${name}.pml`;
    Object.assign(element("a", ""), { href, download }).click();
    URL.revokeObjectURL(href);
  }

  private action(label: string, title: string, onClick: () => void): HTMLButtonElement {
    return Object.assign(button("action", onClick, label), { title });
  }

  private add(draft: Draft | string, origin: string): void {
    if (typeof draft === "string") {
      this.tell(`Cannot open ${origin}: ${draft}.`);
      return;
    }
    const { isOwn, id, draft: earlier } = this.shelf;
    this.shelf.add(draft);
    this.onOpen();
    if (isOwn && id !== this.shelf.id) this.tell(`${earlier.name} is kept under “Your models”.`);
  }

  private async share(): Promise<void> {
    const value = await linkTo(this.shelf.draft);
    const field = Object.assign(element("input", "link"), { value, readOnly: true, ariaLabel: "Link" });
    // A page that is not served securely has no clipboard, and the user may refuse it.
    const isCopied = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    this.tell(isCopied ? "Copied. The link holds the whole model:" : "This link holds the whole model:", field);
    field.select();
  }

  private confirmRemoval(): void {
    if (!confirm(`Delete ${this.shelf.draft.name} from this browser?`)) return;
    this.shelf.remove();
    this.onOpen();
  }
}
