/* holds */
int refs = 1; bool freed;
active [2] proctype user() {
  int held;
end: do
  :: atomic { refs > 0 && refs < 2000000000 -> refs++; held++ }
  :: held > 0 -> assert(!freed); atomic { held--; refs--; if :: refs == 0 -> freed = true :: else fi }
  od
}
active proctype owner() { atomic { refs--; if :: refs == 0 -> freed = true :: else fi } }
