/* holds */
int next, serving; byte inside;
active [3] proctype client() {
  int mine;
  do
  :: atomic { mine = next; next++ }; mine == serving; inside++; assert(inside == 1); inside--; serving++
  od
}
