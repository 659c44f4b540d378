/* holds: the writer stops before the number can wrap */
int seq, x, y;
active proctype writer() {
  int v;
end: do
  :: seq < 2000000000 -> select (v : 0 .. 1000000); seq++; x = v; y = v; seq++
  od
}
active [2] proctype reader() {
  int s, a, b;
  do
  :: s = seq;
     if
     :: s % 2 == 0 -> a = x; b = y;
        if :: s == seq -> assert(a == b) :: else fi
     :: else
     fi
  od
}
