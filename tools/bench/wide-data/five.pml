/* holds */
int total; int mine[5]; bool lock;
active [5] proctype w() { do :: atomic { !lock -> lock = 1 }; total++; mine[_pid]++; assert(total == mine[0] + mine[1] + mine[2] + mine[3] + mine[4]); lock = 0 od }
