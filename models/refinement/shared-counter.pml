/*
 * N processes each read a counter and write it back one higher, under a semaphore.
 *
 *   whorl refine shared-counter.pml counter.pml --fair weak
 *
 * -D BROKEN reads before taking the semaphore. A late writer can then set the counter back; and with --fair it is
 * also a fault that updates are lost, so that the counter stops short of N.
 */
// whorl-test: --refines counter.pml --fair weak
// whorl-test: --refines counter.pml -D BROKEN => refinement
// whorl-test: --refines counter.pml -D BROKEN -D N=2
// whorl-test: --refines counter.pml -D BROKEN -D N=2 --fair weak => refinement

#ifndef N
#define N 3
#endif

byte count;
byte permits = 1;

inline acquire() { atomic { permits > 0 -> permits-- } }
inline release() { permits++ }

active [N] proctype Worker() {
  byte seen;

#ifdef BROKEN
  seen = count;
  acquire();
#else
  acquire();
  seen = count;
#endif
  count = seen + 1;
  release()
}
