/* holds */
#define CAP 1000000
chan grant = [0] of { int }; chan put = [0] of { int };
active proctype producer() {
  int credit, n;
  do
  :: grant ? n -> credit = credit + n
  :: credit > 0 -> select (n : 1 .. credit); credit = credit - n; put ! n
  od
}
active proctype consumer() {
  int used, free = CAP, n;
  do
  :: grant ! free -> free = 0
  :: put ? n -> used = used + n; assert(used <= CAP)
  :: used > 0 -> select (n : 1 .. used); used = used - n; free = free + n
  od
}
