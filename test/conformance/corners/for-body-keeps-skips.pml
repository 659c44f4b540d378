// The body of a for keeps every skip.
byte i;
active proctype P() { for (i : 1 .. 2) { skip; skip; skip } }
