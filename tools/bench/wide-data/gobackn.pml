/* holds */
#define W 2
chan data = [2] of { short }; chan ack = [1] of { short };
active proctype sender() {
  short base, next, a, d;
  do
  :: atomic { d = next - base; if :: d < W && nfull(data) -> data ! next; next++ :: true fi; d = 0 }
  :: atomic { ack ? a -> base = a; d = next - base; assert(d >= 0 && d <= W); d = 0 }
  od
}
active proctype receiver() {
  short want, n;
end: do :: data ? n -> assert(n == want); want++; ack ! want od
}
