/* holds */
#define M 1000000
chan link = [2] of { int, short };
active proctype sender() { int n; short v; do :: select (v : 0 .. 30000); link ! n, v; n = (n + 1) % M od }
active proctype receiver() { int want, n; short v; do :: link ? n, v; assert(n == want && n < M && v >= 0); want = (want + 1) % M od }
