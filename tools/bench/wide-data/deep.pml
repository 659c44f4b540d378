/* violated: three deposits of just the right sizes */
int balance; byte n; chan q = [2] of { int };
active proctype client() { int m; do :: select (m : 1 .. 1000000); q ! m od }
active proctype bank() { int m; do :: q ? m; balance = balance * 2 + m; n++; assert(n != 4 || balance != 14999993) od }
