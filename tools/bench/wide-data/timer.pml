/* violated: the deadline wraps */
int now;
active proctype wait() {
  int deadline, delay, start;
  select (now : 0 .. 2147483647);
  select (delay : 1 .. 1000);
  start = now; deadline = now + delay;
  do :: now < deadline -> now++ :: else -> break od;
  assert(now - start >= delay)
}
