// An else that opens an atomic sequence is not moved behind later options.
byte x, took;
active proctype P() { if :: atomic { else -> took = 1 } :: x == 0 -> took = 2 fi }
ltl never_else { [] (took != 1) }
