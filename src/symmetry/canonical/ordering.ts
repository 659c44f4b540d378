/**
 * Generated code that puts the agents of a state in order. It is given a hash `H` of each agent's own values, the
 * `edges` between agents (`FROM`, `TO`, `LABEL`), and the first agent of each one's class in `FIRST`. It leaves the
 * agent for each position in `Q`.
 *
 * Ties are broken by colour refinement and, where that stalls among agents that are related to each other, by singling
 * one out (McKay, "Practical graph isomorphism", 1981, without the search tree). What remains tied is almost always
 * interchangeable. If it is not, or if hashes collide, a class has several representatives, which costs only states.
 */
export function orderingCode(count: number, hasEdges: boolean): string {
  const sort = `function sort() {
for (let at = 1; at < ${count}; at++) {
const agent = Q[at], key = H[agent], first = FIRST[at];
let to = at;
for (; to > first && H[Q[to - 1]] > key; to--) Q[to] = Q[to - 1];
Q[to] = agent;
}
}`;
  const start = `for (let at = 0; at < ${count}; at++) Q[at] = at;\nsort();`;
  if (!hasEdges) return `${sort}\nfunction order() {\n${start}\n}`;
  return `${sort}
const G = words(${count}), TIED = words(${count});
function markTies() {
let ties = 0;
TIED[Q[0]] = 0;
for (let at = 1; at < ${count}; at++) {
if (at > FIRST[at] && H[Q[at]] === H[Q[at - 1]]) { ties++; TIED[Q[at]] = TIED[Q[at - 1]] = 1; }
else TIED[Q[at]] = 0;
}
return ties;
}
function refine() {
for (let agent = 0; agent < ${count}; agent++) G[agent] = H[agent];
for (let edge = 0; edge < edges; edge++) {
const from = FROM[edge], to = TO[edge], label = LABEL[edge];
if (TIED[from] !== 0) H[from] += mix(G[to] + FIRST[to] + label | 0);
if (TIED[to] !== 0) H[to] += mix(~G[from] + FIRST[from] + label | 0);
}
}
function order() {
${start}
for (let round = 0, before = -1; edges > 0 && round < ${3 * count}; round++) {
const ties = markTies();
if (ties === 0) return;
let isTouched = false, single = -1;
for (let edge = 0; edge < edges; edge++) {
const from = FROM[edge], tied = TIED[from] + TIED[TO[edge]];
if (tied > 0) isTouched = true;
if (tied === 2 && (single < 0 || H[from] < H[single])) single = from;
}
if (!isTouched || (ties === before && single < 0)) return;
if (ties === before) H[single] = mix(H[single] + 1 | 0);
else refine();
before = ties === before ? -1 : ties;
sort();
}
}`;
}
