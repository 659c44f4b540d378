/* holds */
chan link = [3] of { int };
active proctype sender() { int next; do :: link ! next; next++ od }
active proctype receiver() { int expected, got; do :: link ? got; assert(got == expected); expected++ od }
