// An end label on the loop that opens an inline does not mark the call.
byte x;
inline serve() { end: do :: x > 0 -> x-- od }
active proctype P() { serve() }
