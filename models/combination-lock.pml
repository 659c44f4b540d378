/*
 * A lock whose dials are each turned by a process of their own. Exactly one of the 16^DIALS settings opens it,
 * so a search that cannot hold them all finds that one only by luck. docs/swarm.md uses it to show a swarm.
 */
// whorl-test: -D DIALS=2 => assertions

#ifndef DIALS
#define DIALS 5
#endif

byte dial[DIALS];
byte correct; /* how many dials show their digit of the combination */

#define DIGIT ((7 * _pid + 5) % 15 + 1)

active [DIALS] proctype Hand() {
  do
  :: d_step {
       correct = correct - (dial[_pid] == DIGIT);
       dial[_pid] = (dial[_pid] + 1) % 16;
       correct = correct + (dial[_pid] == DIGIT);
       assert(correct < DIALS)
     }
  od
}
