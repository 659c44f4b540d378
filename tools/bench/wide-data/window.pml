/* holds */
#define W 1000
int base, next, acked;
active proctype sender() {
  do
  :: next - base < W -> next++
  :: base = acked
  od
}
active proctype receiver() { end: do :: acked != next -> acked++ od }
ltl inside { [] (next - base >= 0 && next - base <= W && acked - base >= 0 && next - acked >= 0) }
