/*
 * Peterson's mutual exclusion algorithm (1981) for N processes, also called the filter lock.
 *
 * A process climbs through N - 1 levels. The last to arrive at a level waits there while anyone
 * else is at that level or above, so each level holds back one process and only one gets through.
 *
 * `access` needs weak fairness: without it the scheduler may never run a process that could go on.
 */
// whorl-test: => ltl:access
// whorl-test: --fair weak
// whorl-test: -D N=2 --fair weak

#ifndef N
#define N 3
#endif

byte level[N];       /* how far each process has climbed; 0 when it is not competing */
byte lastArrival[N]; /* for each level, who came last */
byte inside;         /* how many are in the critical section */

active [N] proctype User() {
  byte step, other;

  do
  :: step = 1;
trying:
     do
     :: step < N ->
        level[_pid] = step;
        lastArrival[step] = _pid;
        for (other : 0 .. N - 1) {
          other == _pid || level[other] < step || lastArrival[step] != _pid
        }
        step++
     :: else -> break
     od;
     inside++;
critical:
     inside--;
     level[_pid] = 0
  od
}

ltl exclusion { [] (inside <= 1) }

/* The processes are alike, so it is enough to ask about the first. */
ltl access { [] (User[0]@trying -> <> User[0]@critical) }
