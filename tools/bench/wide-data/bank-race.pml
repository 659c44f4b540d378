/* violated */
int balance = 1000000000;
active [2] proctype atm() {
  int amount;
  do
  :: select (amount : 1 .. 600000000);
     if :: balance >= amount -> balance = balance - amount :: else fi;
     assert(balance >= 0)
  od
}
