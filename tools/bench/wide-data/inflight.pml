/* holds */
int a = 1000000, b;
byte busy;
active [2] proctype mover() {
  int m;
  do
  :: select (m : 0 .. 100000);
     atomic { busy++; a = a - m };
     atomic { b = b + m; busy-- }
  od
}
ltl quiet { [] (busy == 0 -> a + b == 1000000) }
