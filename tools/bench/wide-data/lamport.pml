/* holds */
#define LIMIT 1000000000
chan c[2] = [1] of { int };
int clock[2];
active [2] proctype node() {
  int stamp;
end: do
  :: clock[_pid] < LIMIT -> clock[_pid]++
  :: atomic { clock[_pid] < LIMIT && nfull(c[1 - _pid]) -> clock[_pid]++; c[1 - _pid] ! clock[_pid] }
  :: c[_pid] ? stamp -> assert(stamp <= clock[1 - _pid]);
     if :: stamp >= clock[_pid] -> clock[_pid] = stamp + 1 :: else fi;
     assert(clock[_pid] > stamp)
  od
}
