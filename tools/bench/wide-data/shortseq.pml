/* holds */
unsigned sent : 24; unsigned seen : 24; short x, y;
active proctype a() { do :: ((sent - seen) & 16777215) < 100 -> atomic { sent++; x = x + 3 } od }
active proctype b() { do :: sent != seen -> atomic { seen++; y = y + 3; assert(sent != seen || x == y) } od }
