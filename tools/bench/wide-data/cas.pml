/* holds */
int counter, done0, done1;
inline increment(done) {
  do
  :: seen = counter;
     atomic { if :: counter == seen -> counter = seen + 1; done++; break :: else fi }
  od
}
proctype first() { int seen; do :: increment(done0) od }
proctype second() { int seen; do :: increment(done1) od }
init { atomic { run first(); run second() } }
ltl exact { [] (counter == done0 + done1) }
