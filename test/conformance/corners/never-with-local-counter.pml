// A claim may count in a local of its own.
byte x;
active proctype P() { x = 1; x = 2; x = 3 }
never { byte n; do :: n < 2 -> n++ :: n == 2 && x == 3 -> break od }
