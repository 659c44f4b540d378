/* holds */
#define MAX 2147483647
int total;
active [3] proctype adder() {
  int n;
  do
  :: select (n : 0 .. MAX);
     atomic { if :: n > MAX - total -> total = MAX :: else -> total = total + n fi };
     assert(total >= 0)
  :: total = 0
  od
}
