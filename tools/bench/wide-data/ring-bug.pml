/* violated: the comparison fails where the counters wrap */
#define SIZE 4
int head = 2147483600, tail = 2147483600;
active proctype producer() { do :: head < tail + SIZE -> head++ od }
active proctype consumer() { do :: tail < head -> tail++ od }
