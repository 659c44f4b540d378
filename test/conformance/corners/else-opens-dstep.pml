// An else that opens a d_step is disabled by earlier options; one inside its if is not.
byte x, took;
active proctype P() {
  if :: x == 0 :: d_step { else -> assert(false) } fi;
  if :: x == 0 :: d_step { if :: x == 1 :: else -> took = 1 fi } fi
}
ltl never_else { [] (took != 1) }
