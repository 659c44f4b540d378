/* holds */
active proctype p() {
  int a, b, m;
  select (a : 0 .. 2147483647); select (b : 0 .. 2147483647);
  m = (a & b) + ((a ^ b) >> 1);
  assert(m >= 0 && (a <= b -> (a <= m && m <= b) : (b <= m && m <= a)))
}
