/* holds */
#define SIZE 4
int head, tail; int buffer[SIZE];
active proctype producer() { do :: head - tail < SIZE -> buffer[head & (SIZE - 1)] = head; head++ od }
active proctype consumer() { do :: head != tail -> assert(buffer[tail & (SIZE - 1)] == tail); tail++ od }
