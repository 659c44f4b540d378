// A d_step can end an atomic sequence, or stand in its middle.
chan c = [0] of { bit };
byte x;
active proctype S() { atomic { if :: c!0 :: x = 5 fi; d_step { x++; x++ } }; atomic { d_step { x++; x++ }; x = 0 } }
active proctype R() { end: do :: c?0 :: x == 2 -> x = 1 od }
