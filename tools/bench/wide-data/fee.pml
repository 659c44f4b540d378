/* holds */
int purse = 10000000, fees, paid;
active proctype pay() {
  int amount, fee;
  do
  :: select (amount : 0 .. purse);
     fee = amount / 100;
     purse = purse - amount; fees = fees + fee; paid = paid + amount - fee;
     assert(purse + fees + paid == 10000000 && fee <= amount && purse >= 0)
  od
}
