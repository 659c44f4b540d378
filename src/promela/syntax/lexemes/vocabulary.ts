import { createToken, type TokenType } from "chevrotain";

const types: TokenType[] = [];
const typesBySpelling = new Map<string, TokenType>();

/** `label` is how messages name it. `spellings` lists the words or symbols that always have this type. */
function define(label: string, spellings = "", categories: TokenType[] = []): TokenType {
  const type = createToken({ name: `T${types.length}`, label, categories });
  types.push(type);
  for (const spelling of spellings.match(/\S+/g) ?? []) typesBySpelling.set(spelling, type);
  return type;
}

function fixed(spelling: string, categories: TokenType[] = []): TokenType {
  return define(`'${spelling}'`, spelling, categories);
}

const Infix = define("an operator");
const Prefix = define("an operator");
const Separator = define("';'");
const Constant = define("a number");
const Bang = define("'!'", "! !!", [Prefix]);

/** The grammar's terminals. Words that the grammar treats alike share one, which keeps it quick to build. */
export const T = {
  Infix,
  Prefix,
  Separator,
  Constant,
  Bang,
  Name: define("a name"),
  TypedefName: define("a type"),
  Number: define("a number", "", [Constant]),
  NamedConstant: define("a number", "true false skip", [Constant]),
  String: define("a string in double quotes"),
  SystemValue: define("a name", "timeout np_"),
  ScalarType: define("a type", "bit bool byte pid short int unsigned chan"),
  Mtype: fixed("mtype"),
  Visibility: define("a type", "hidden show local"),
  ChannelQuery: define("a channel test", "len empty nempty full nfull"),
  ProcessQuery: define("a process test", "enabled pc_value get_priority"),
  Active: fixed("active"),
  Proctype: define("'proctype'", "proctype D_proctype"),
  Init: fixed("init"),
  Claim: define("'never'", "never trace notrace"),
  Logic: fixed("ltl"),
  Typedef: fixed("typedef"),
  Inline: fixed("inline"),
  Priority: fixed("priority"),
  Provided: fixed("provided"),
  Of: fixed("of"),
  If: fixed("if"),
  Fi: fixed("fi"),
  Do: fixed("do"),
  Od: fixed("od"),
  For: fixed("for"),
  Select: fixed("select"),
  Indivisible: define("'atomic'", "atomic d_step"),
  Unless: fixed("unless"),
  ElseOrBreak: define("'else'", "else break"),
  Goto: fixed("goto"),
  Return: fixed("return"),
  Assert: fixed("assert"),
  Printf: fixed("printf"),
  Printm: fixed("printm"),
  SetPriority: fixed("set_priority"),
  Exclusive: define("'xr'", "xr xs"),
  Run: fixed("run"),
  Eval: fixed("eval"),
  EmbeddedC: define("embedded C", "c_code c_decl c_expr c_state c_track"),
  OpenRound: fixed("("),
  CloseRound: fixed(")"),
  OpenSquare: fixed("["),
  CloseSquare: fixed("]"),
  OpenBrace: fixed("{"),
  CloseBrace: fixed("}"),
  Comma: fixed(","),
  Semicolon: fixed(";", [Separator]),
  Arrow: define("'->'", "-> -->", [Separator]),
  Option: fixed("::"),
  Colon: fixed(":"),
  Dot: fixed("."),
  Range: fixed(".."),
  At: fixed("@"),
  Assign: fixed("="),
  Step: define("'++'", "++ --"),
  Receive: define("'?'", "? ??"),
  Minus: fixed("-", [Infix, Prefix]),
  Less: fixed("<", [Infix]),
  Greater: fixed(">", [Infix]),
  OtherInfix: define("an operator", "|| && | ^ & == != <= >= << >> + * / %", [Infix]),
  OtherPrefix: define("an operator", "~", [Prefix]),
  /** These get their types from their context. */
  In: define("'in'"),
  Quantifier: define("'forall'", "", [Prefix]),
  Count: define("'count'"),
  RangeStart: define("'('"),
  RangeColon: define("':'"),
  RangeEnd: define("')'"),
  /** `&` or `|` between temporal formulas. */
  ShortConnective: define("an operator", "", [Infix]),
  RemoteColon: define("':'"),
  LineEnd: define("';'", "", [Separator]),
  InlineCall: define("an inline"),
  PathQuantifier: define("'A'"),
  PathUntil: define("'U'"),
  /** Anything that has no place in the grammar. */
  Stray: define("a stray character"),
} as const;

export const TOKEN_TYPES: readonly TokenType[] = types;
export const TYPES_BY_SPELLING: ReadonlyMap<string, TokenType> = typesBySpelling;
export const KEYWORDS: readonly string[] = [...typesBySpelling.keys()].filter((spelling) => /^\w/.test(spelling));

export const CLOSERS: ReadonlyMap<string, string> = new Map(
  Object.entries({ "(": ")", "[": "]", "{": "}", if: "fi", do: "od" }),
);

export const NAMED_CONSTANTS: Readonly<Record<string, number>> = { true: 1, skip: 1, false: 0 };
