// An unless that ends an atomic sequence, after a rendezvous send.
chan c = [0] of { bit };
byte x;
active proctype S() { atomic { x = 1; { c!0; x = 2; c!1 } unless { x == 3 -> x = 4 } }; x = 0 }
active proctype R() { end: do :: c?_ :: x == 1 -> x = 3 od }
