// A label on a for stands after the counter's first assignment.
byte i, rounds;
active proctype P() {
  top: for (i : 0 .. 1) { rounds++ }
  if :: rounds == 2 -> rounds = 10; goto top :: else fi;
  assert(rounds == 10)
}
