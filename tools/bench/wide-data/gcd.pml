/* holds */
active proctype divide() {
  int n, q, r;
  select (n : 0 .. 2000000000); r = n;
  do :: r >= 7 -> r = r - 7; q++ :: else -> break od;
  assert(n == 7 * q + r && r >= 0 && r < 7)
}
