// A bound in brackets, or a name with an underscore, makes select count upwards.
byte v, w_1;
active proctype P() { select (v : 1 .. (3)); select (w_1 : 1 .. 2) }
