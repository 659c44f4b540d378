import { list, node, orSimpler, type Tree } from "../tree";
import { Dice } from "./dice";

/** What all parts of one model agree on. */
interface Plan {
  readonly dice: Dice;
  /** The values that name the users. */
  readonly ids: readonly number[];
  readonly nobody: number;
  readonly start: "active" | "atomic" | "loop";
  readonly uses: ReadonlySet<Feature>;
  /** How likely each construct is to be one that only looks symmetric. */
  readonly trap: number;
}

const FEATURES = ["flags", "owner", "pointers", "matrix", "inboxes", "requests", "replies", "data"] as const;
type Feature = (typeof FEATURES)[number];

/** Who is speaking: a user, with the expression for its own name, or somebody else. */
interface Speaker extends Plan {
  readonly me?: string;
}

const isTrap = ({ dice, trap }: Plan): boolean => dice.chance(trap);
const slot = ({ ids }: Plan, id: string | number): string => (ids[0] === 0 ? `${id}` : `${id} - ${ids[0]}`);
const flag = (plan: Plan, id: string | number): string => `flag[${slot(plan, id)}]`;

/** One part for each user, or all but one. */
function forEach(plan: Plan, part: (id: number) => string, separator: string): string {
  return plan.ids
    .slice(isTrap(plan) ? 1 : 0)
    .map(part)
    .join(separator);
}

function name(speaker: Speaker): string {
  const { dice, ids, me, nobody } = speaker;
  if (isTrap(speaker)) return dice.pick([`${dice.pick(ids)}`, `(${me ?? 0} + 1) % ${ids.length} + ${ids[0]}`]);
  return me ?? `${nobody}`;
}

function condition(speaker: Speaker): string {
  const { dice, uses, me, nobody } = speaker;
  const is = dice.pick(["==", "!="]);
  return dice.oneOf(
    [2, () => `g ${is} ${dice.between(0, 2)}`],
    [uses.has("owner") && 3, () => `owner ${isTrap(speaker) ? "<" : is} ${dice.pick([name(speaker), `${nobody}`])}`],
    [uses.has("flags") && !!me && 2, () => `${flag(speaker, name(speaker))} ${is} 0`],
    [uses.has("flags") && 1, () => `(${forEach(speaker, (id) => flag(speaker, id), dice.pick([" && ", " || "]))})`],
    [uses.has("flags") && 1, () => `${forEach(speaker, (id) => flag(speaker, id), " + ")} ${is} ${dice.between(1, 2)}`],
    [uses.has("flags") && uses.has("owner") && 1, () => `(owner != ${nobody} && ${flag(speaker, "owner")})`],
    [uses.has("pointers") && !!me && 2, () => `next[${slot(speaker, `${me}`)}] ${is} ${dice.pick([me, nobody])}`],
    [uses.has("data") && 1, () => `${forEach(speaker, (id) => `data[${slot(speaker, id)}]`, " + ")} ${is} 20`],
    [uses.has("requests") && !!me && 1, () => `asked ${is} ${name(speaker)}`],
    [!!me && speaker.trap, () => `${me} ${dice.pick(["==", "<", ">"])} ${dice.pick(speaker.ids)}`],
    [speaker.trap, () => `_nr_pr ${is} ${dice.between(1, 3)}`],
  );
}

/** One pass of a loop over all users. */
function pass(speaker: Speaker): string {
  const { dice, uses, me, nobody, ids } = speaker;
  const [own, at] = [flag(speaker, "j"), slot(speaker, "j")];
  if (isTrap(speaker) && uses.has("flags")) {
    return dice.pick([
      `if :: ${own} -> ${own} = 0; break :: else fi`,
      `g = (2 * g + ${own}) % 3`,
      `${own} = (g == 1); g = 1`,
      `if :: ${own} -> ${uses.has("owner") ? "owner = j" : "g = j % 3"} :: else fi`,
    ]);
  }
  return dice.oneOf(
    [0.3, () => "g = (g + 1) % 3"],
    [uses.has("flags") && 1, () => `${own} = ${dice.pick(["0", `!${own}`, `(j == ${name(speaker)})`])}`],
    [uses.has("flags") && 2, () => `if :: ${own} -> g = (g + 1) % 3 :: else fi`],
    [uses.has("flags") && 1, () => `if :: ${own} -> g = 2; break :: else fi`],
    [uses.has("flags") && 1, () => `if :: ${own} -> ${own} = 0 :: skip fi`],
    [uses.has("data") && 2, () => `if :: data[${at}] > 10 * g -> g = data[${at}] / 10 :: else fi`],
    [uses.has("pointers") && 2, () => `if :: next[${at}] == ${name(speaker)} -> next[${at}] = ${nobody} :: else fi`],
    [
      uses.has("matrix") && !!me && 2,
      () => `knows[(${at}) * ${ids.length} + (${slot(speaker, `${me}`)})] = ${dice.between(0, 1)}`,
    ],
    [
      uses.has("inboxes") && 2,
      () => `if :: nfull(inbox[${at}]) -> inbox[${at}]!${name(speaker)} :: full(inbox[${at}]) fi`,
    ],
    [uses.has("inboxes") && 1, () => `if :: j != ${name(speaker)} -> inbox[${at}]!${name(speaker)} :: else fi`],
  );
}

/** Does something about the user that `peer` names. */
function dealWithPeer(speaker: Speaker): string {
  const { dice, uses, me, ids } = speaker;
  const at = slot(speaker, "peer");
  return dice.oneOf(
    [0.5, () => `g = (peer == ${name(speaker)})`],
    [uses.has("flags") && 2, () => `${flag(speaker, "peer")} = ${dice.between(0, 1)}`],
    [uses.has("owner") && 1, () => "owner = peer"],
    [uses.has("pointers") && 2, () => (me ? `next[${slot(speaker, me)}] = peer` : `next[${at}] = peer`)],
    [uses.has("matrix") && !!me && 3, () => `g = knows[(${slot(speaker, `${me}`)}) * ${ids.length} + (${at})]`],
    [uses.has("inboxes") && 1, () => `inbox[${at}]!${name(speaker)}`],
  );
}

function statement(speaker: Speaker): Tree {
  const { dice, uses, me, nobody, ids } = speaker;
  const at = slot(speaker, `${me}`);
  const ifNamed = (): string => `if :: peer != ${nobody} -> ${dealWithPeer(speaker)} :: else fi`;
  const loop = (): string => `for (j : ${ids[isTrap(speaker) ? 1 : 0]} .. ${ids.at(-1)}) { ${pass(speaker)} }`;
  return dice.oneOf<Tree>(
    [1.5, () => `g = ${dice.pick(["0", "(g + 1) % 3", "1"])}`],
    [1, () => condition(speaker)],
    [0.7, () => `assert(${condition(speaker)} || ${condition(speaker)})`],
    [1, () => node`if :: ${condition(speaker)} -> ${statement(speaker)} :: ${condition(speaker)} fi`],
    [
      1,
      () => orSimpler(node`atomic { ${condition(speaker)} -> ${statement(speaker)}; ${statement(speaker)} }`, "skip"),
    ],
    [2, () => (isTrap(speaker) ? loop() : `atomic { ${loop()} }`)],
    [0.1, () => "timeout"],
    [uses.has("flags") && !!me && 3, () => `${flag(speaker, name(speaker))} = ${dice.pick([1, 1, 0])}`],
    [
      uses.has("flags") && 1,
      () =>
        `if ${forEach(speaker, (id) => `:: atomic { ${flag(speaker, id)} -> ${flag(speaker, id)} = 0 }`, " ")} :: g == 0 fi`,
    ],
    [0.5, () => `atomic { if ${forEach(speaker, (id) => `:: peer = ${id}`, " ")} fi; ${dealWithPeer(speaker)} }`],
    [0.3, () => `select (peer : ${ids[0]} .. ${ids.at(-1)} + 0); ${dealWithPeer(speaker)}`],
    [uses.has("owner") && 3, () => `owner = ${dice.pick([name(speaker), name(speaker), nobody])}`],
    [uses.has("owner") && 2, () => `peer = owner; ${ifNamed()}`],
    [uses.has("pointers") && !!me && 2, () => `peer = next[${at}]; ${ifNamed()}`],
    [
      uses.has("data") && !!me && 3,
      () => `data[${at}] = ${isTrap(speaker) ? `10 * (${me} % 2)` : dice.pick(["10", "20", "10 * g"])}`,
    ],
    [uses.has("inboxes") && !!me && 3, () => `inbox[${at}]?peer; ${ifNamed()}`],
    [uses.has("requests") && !!me && 3, () => `requests${isTrap(speaker) ? "!!" : "!"}${name(speaker)}`],
    [uses.has("requests") && (me ? 1 : 6), () => `requests?peer; asked = peer; ${ifNamed()}`],
    [uses.has("requests") && !!me && 0.5, () => `requests${dice.pick(["?", "??"])}eval(${name(speaker)})`],
    [uses.has("replies") && 4, () => (me ? "calls!reply; reply?_" : "calls?caller; caller!1")],
  );
}

function body(speaker: Speaker, locals: string): Tree {
  const { dice } = speaker;
  const sequence = (most: number): Tree =>
    list(
      dice.several(1, most, () => statement(speaker)),
      "; ",
      1,
    );
  const options = (): Tree =>
    list(
      dice.several(1, 2, () => node`:: ${sequence(dice.between(1, 2))}`),
      "\n  ",
      1,
    );
  const code = dice.oneOf<Tree>(
    [2, () => node`${dice.pick(["end: ", ""])}do\n  ${options()}\n  od`],
    [1, () => node`do\n  ${options()}\n  :: break\n  od`],
    [3, () => sequence(2)],
  );
  return node`{\n  byte j, peer; ${locals}\n  top: ${code}\n}`;
}

function declarations({ dice, ids, nobody, uses, trap }: Plan): string[] {
  const { length } = ids;
  const all: Record<Feature, string> = {
    flags: `bit flag[${length}];`,
    owner: `byte owner = ${dice.chance(0.1 + trap) ? ids[0] : nobody};`,
    pointers: `byte next[${length}] = ${nobody};`,
    matrix: `bit knows[${length * length}];`,
    inboxes: `chan inbox[${length}] = [1] of { byte };`,
    requests: `chan requests = [${dice.between(0, 2)}] of { byte }; byte asked = ${nobody};`,
    replies: `chan calls = [${dice.between(0, 1)}] of { chan };`,
    data: `byte data[${length}];`,
  };
  return ["byte g;", ...[...uses].map((feature) => all[feature])];
}

function properties(plan: Plan, firstPid: number): string[] {
  const { dice, uses, ids } = plan;
  const atom = (): string =>
    dice.oneOf(
      [6, () => `(${condition(plan)})`],
      [uses.has("flags") && 1, () => `(${flag(plan, dice.pick(ids))} == 1)`],
      [0.5, () => `(User[${firstPid}]@top)`],
    );
  const topic = dice.pick([...uses, "place"]);
  function about(id: number, sign = ""): string {
    if (topic === "flags") return `${sign}(${flag(plan, id)} == 1)`;
    return topic === "owner" ? `${sign}(owner == ${id})` : `${sign}(User[${firstPid + id - ids[0]}]@top)`;
  }
  const temporal = dice.pick([
    () => `ltl p { [] <> ${atom()} }`,
    () => `ltl p { <> [] ${atom()} }`,
    () => `ltl p { [] (${atom()} -> <> ${atom()}) }`,
    () => `ltl p { ${atom()} U ${atom()} }`,
    () => `ltl p { [] (${atom()} -> X X ${atom()}) }`,
    () => `ltl p { ${forEach(plan, (id) => `([] (${about(id)} -> <> ${about(id, "!")}))`, " && ")} }`,
    () => `ltl p { ${forEach(plan, (id) => `([] <> ${about(id)})`, " && ")} }`,
    () => `ctl p { AG EF ${atom()} }`,
    () => `ctl p { EF EG ${atom()} }`,
    () => `ctl p { AG (${atom()} -> ${dice.pick(["AF", "EX", "AX"])} ${atom()}) }`,
  ]);
  const each = dice.chance(0.2)
    ? [`ltl each { ${forEach(plan, (id) => `([] (${about(id)} -> g < 2))`, " && ")} }`]
    : [];
  return [...each, ...dice.several(0, 2, (index) => `ltl i${index} { [] (${atom()} || ${atom()}) }`), temporal()];
}

/**
 * A small random model of identical users, with perhaps a server, or a second group. In some of them a few constructs
 * treat one user differently, or depend on the order of all.
 */
export function generateSymmetricModel(seed: number): Tree {
  const dice = new Dice(seed);
  const start = dice.pick(["active", "active", "atomic", "loop"] as const);
  const count = dice.pick([2, 2, 2, 2, 3, 3, 3, 3, 3, 4]);
  const first = dice.between(0, 1);
  const ids = Array.from({ length: count }, (_, index) => first + index);
  const uses = new Set(dice.several(1, 2, () => dice.pick(["flags", "flags", "owner", ...FEATURES] as const)));
  const nobody = dice.pick([255, first + count, first === 1 ? 0 : 9]);
  const plan = { dice, ids, nobody, start, uses, trap: dice.pick([0, 0.03, 0.15]) };

  const hasServer = uses.has("requests") || uses.has("replies") || dice.chance(0.2);
  const isServerFirst = hasServer && (start !== "active" || dice.chance(0.5));
  const server = hasServer ? [node`active proctype Server() ${body(plan, "chan caller;")}`] : [];
  const firstPid = Number(isServerFirst) + Number(start !== "active");
  const reply = uses.has("replies") ? `chan reply = [${dice.between(0, 1)}] of { bit };` : "";
  const types = count === 2 && dice.chance(0.3) ? ["User", "Other"] : ["User"];
  const users = types.map((type, index) => {
    const own = `(_pid + ${first} - ${firstPid + index * count})`;
    if (start !== "active") return node`proctype ${type}(byte me) ${body({ ...plan, me: "me" }, reply)}`;
    const me = dice.pick([own, "me"]);
    return node`active [${count}] proctype ${type}() ${body({ ...plan, me }, `byte me = ${own}; ${reply}`)}`;
  });
  const runs = types.map((type) => `for (j : ${first} .. ${ids.at(-1)}) { run ${type}(j) }`).join("; ");
  const wait = dice.pick(["timeout", `_nr_pr == ${firstPid}`, `_nr_pr == ${firstPid + 1}`]);
  const after = dice.chance(0.4) ? `; ${wait}; assert(${condition(plan)})` : "";
  const init =
    start === "active" ? [] : [`init { byte j; ${start === "atomic" ? `atomic { ${runs} }` : runs}${after} }`];
  const processes = isServerFirst ? [...server, ...init, ...users] : [...init, ...users, ...server];
  return node`${list([...declarations(plan), ...processes, ...properties(plan, firstPid)], "\n", 1)}\n`;
}
