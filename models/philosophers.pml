/*
 * Dijkstra's dining philosophers. N of them sit round a table with one fork between each two, and
 * each needs both neighbouring forks to eat.
 *
 * If all pick up their left fork first, all can end up holding one fork and waiting for the other.
 *
 * -D ORDERED makes each take the lower-numbered fork first, which leaves no circle of waiting.
 */
// whorl-test: => deadlock, ltl:meals
// whorl-test: -D ORDERED
// whorl-test: -D ORDERED -D N=3

#ifndef N
#define N 5
#endif

#ifdef ORDERED
#define RIGHT_FIRST (_pid == N - 1) /* only the last one has the lower number on the right */
#else
#define RIGHT_FIRST 0
#endif

/* The left fork has the philosopher's own number, and the right fork the next. */
#define FIRST ((_pid + RIGHT_FIRST) % N)
#define SECOND ((_pid + 1 - RIGHT_FIRST) % N)

bool taken[N]; /* the forks */
byte eating;   /* how many are eating */

inline pickUp(fork) {
  atomic { !taken[fork] -> taken[fork] = true }
}

active [N] proctype Philosopher() {
  do
  :: pickUp(FIRST);
     pickUp(SECOND);
     eating++;
     eating--;
     taken[SECOND] = false;
     taken[FIRST] = false
  od
}

/* No fork is in two hands, so at most every second philosopher eats. */
ltl forks { [] (eating <= N / 2) }

/* Someone always eats again, though not necessarily everyone. */
ltl meals { [] <> (eating > 0) }
