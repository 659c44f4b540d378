// The result of run is stored in the step that starts the process.
pid child[2];
proctype W() { byte seen = child[0]; assert(seen == 0 || _pid == 2) }
init { atomic { child[0] = run W(); child[1] = run W() }; assert(child[1] == 2) }
