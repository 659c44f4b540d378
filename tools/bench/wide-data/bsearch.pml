/* holds */
active proctype search() {
  int low, high, mid, target;
  select (high : 0 .. 2000000000); select (target : 0 .. high);
  do
  :: low < high -> mid = low + (high - low) / 2;
     assert(low <= mid && mid < high);
     if :: target <= mid -> high = mid :: else -> low = mid + 1 fi
  :: else -> break
  od;
  assert(low == target)
}
