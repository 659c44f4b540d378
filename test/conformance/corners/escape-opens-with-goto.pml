// A goto that opens an escape is folded, so the statement that it leads to is the guard.
byte x;
active proctype P() { { x = 1; x = 2; x = 3 } unless { goto out }; x = 9; out: x == 2 -> assert(x == 2) }
