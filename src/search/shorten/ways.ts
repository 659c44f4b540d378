/** For the states that one attempt at a shorter path looks at. */
export const WORKING_BYTES = 64 << 20;

/** The ids from 0 to the target. */
export function wayTo(target: number, parents: ArrayLike<number>): number[] {
  const way = [target];
  for (let id = target; id !== 0; id = parents[id]) way.push(parents[id]);
  return way.reverse();
}
