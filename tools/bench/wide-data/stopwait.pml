/* holds */
chan data = [1] of { int }; chan acks = [1] of { int };
int sent, delivered;
active proctype sender() {
  int a;
  do
  :: data ! sent
  :: acks ? a -> if :: a == sent -> sent++ :: else fi
  od
}
active proctype receiver() {
  int n;
  do
  :: data ? n ->
     if
     :: skip /* lost */
     :: n == delivered -> delivered++; acks ! n
     :: n != delivered -> assert(n == delivered - 1); acks ! n
     fi
  od
}
ltl close { [] (delivered - sent == 0 || delivered - sent == 1) }
