// An atomic sequence inside another, and a loop that opens one.
byte x, seen;
active proctype P() { atomic { do :: x < 2 -> atomic { x++; x++ } :: x == 3 -> break od; { x = 7; x = 8 } }; x = 0 }
active proctype Q() { x == 2 -> x = 3; seen = x }
