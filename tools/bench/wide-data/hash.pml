/* holds */
int x = 1, y = 1;
active proctype p() { int k; do :: select (k : 0 .. 1000000); atomic { x = (x ^ k) | 1; y = y * 3 + 2 }; assert(x != 0 && (y & 1)) od }
active proctype q() { do :: x = x << 1 | 1 od }
