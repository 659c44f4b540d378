/* holds */
#define TOTAL 2000000000
chan wire = [2] of { int };
int here = TOTAL, there, inFlight;
active proctype payer() {
  int amount;
  do
  :: select (amount : 1 .. 1000000);
     atomic { if :: here >= amount && nfull(wire) -> here = here - amount; inFlight = inFlight + amount; wire ! amount :: true fi }
  od
}
active proctype payee() {
  int got;
end: do
  :: wire ? got;
     atomic { there = there + got; inFlight = inFlight - got };
     assert(here + there + inFlight == TOTAL);
     assert(inFlight >= 0)
  od
}
