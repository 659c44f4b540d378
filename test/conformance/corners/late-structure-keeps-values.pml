// A structure declared after a statement is not reset when it is passed again.
typedef T { byte v = 1 }
byte n;
active proctype P() { do :: n < 2 -> T t; t.v++; n++; assert(t.v == n + 1) :: else -> break od }
