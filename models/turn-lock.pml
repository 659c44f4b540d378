/*
 * The simplest lock for two processes: they take turns.
 *
 * It keeps them apart, but a process that has no more use for the lock never hands the turn back,
 * and the other waits for ever. No fairness helps, since the one who waits cannot move.
 *
 * -D EAGER makes both want the lock again and again. Then each gets it.
 */
// whorl-test: => deadlock, ltl:access
// whorl-test: --fair weak => deadlock, ltl:access
// whorl-test: -D EAGER

bit turn;    /* the pid of the process that may enter */
byte inside; /* how many are in the critical section */

active [2] proctype User() {
  do
  :: skip; /* work that needs no lock */
waiting:
     turn == _pid;
     inside++;
critical:
     inside--;
     turn = 1 - _pid
#ifndef EAGER
  :: break
#endif
  od
}

ltl exclusion { [] (inside <= 1) }
ltl access { [] (User[0]@waiting -> <> User[0]@critical) }
