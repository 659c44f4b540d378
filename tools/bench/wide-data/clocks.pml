/* holds */
int now, lease[2]; byte holders;
active proctype time() { end: do :: atomic { now < 2000000000 && (holders == 0) -> now++ } od }
active [2] proctype node() {
  int d;
end: do
  :: select (d : 1 .. 100000);
end2: atomic { now >= lease[1 - _pid % 2] -> lease[_pid % 2] = now + d; holders++ };
     assert(holders == 1); holders--
  od
}
