// A label in front of a block with an escape is a point of its own.
byte x;
active proctype P() { top: { do :: x = 1 - x :: break od } unless { x == 5 }; goto top }
