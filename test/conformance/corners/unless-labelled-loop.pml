// A label in front of a loop with an escape marks the loop.
byte x;
active proctype P() { end: do :: x < 2 -> x++ od unless { x == 5 } }
