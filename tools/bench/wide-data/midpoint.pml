/* violated */
active proctype search() {
  int low, high, mid;
  select (low : 0 .. 2000000000); select (high : low .. 2000000000);
  mid = (low + high) / 2;
  assert(low <= mid && mid <= high)
}
