// A d_step that opens with a loop and ends with its break.
byte i, n;
active [2] proctype P() { d_step { do :: i < 3 -> i++; n++ :: else -> break od }; i = 0 }
