/*
 * Mutual exclusion for N processes with one semaphore, which keeps no queue of those who wait.
 *
 * A waiting process can move only at the moments when the semaphore is free. Weak fairness promises
 * a step only to a process that can move without interruption, so the others may overtake it for
 * ever. Strong fairness promises one to a process that can move again and again, and `access` holds.
 */
// whorl-test: => ltl:access
// whorl-test: --fair weak => ltl:access
// whorl-test: --fair strong
// whorl-test: -D N=2 --fair strong

#ifndef N
#define N 3
#endif

byte permits = 1;
byte inside; /* how many are in the critical section */

active [N] proctype User() {
  do
  :: skip; /* work that needs no lock */
waiting:
     atomic { permits > 0 -> permits-- };
     inside++;
critical:
     inside--;
     permits++
  od
}

ltl exclusion { [] (inside <= 1) }

/* The processes are alike, so it is enough to ask about the first. */
ltl access { [] (User[0]@waiting -> <> User[0]@critical) }
