/* A specification: a counter that goes from 0 to N, one at a time. It is refined by shared-counter.pml. */

#ifndef N
#define N 3
#endif

byte count;

active proctype Counter() {
end:
  do
  :: d_step { count < N -> count++ }
  od
}
