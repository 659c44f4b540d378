// An escape on the guard of one option also interrupts the other options.
byte x, took;
active proctype P() { if :: { took = 1 } unless { x == 0 -> took = 2 } :: took = 3 fi }
ltl never_other { [] (took != 3) }
