/* holds */
int a = 500000000, b = 500000000;
bool locked;
active [2] proctype teller() {
  int amount;
  do
  :: select (amount : 1 .. 1000000);
     atomic { !locked -> locked = true };
     if
     :: a >= amount -> a = a - amount; b = b + amount
     :: b >= amount -> b = b - amount; a = a + amount
     :: else
     fi;
     locked = false
  od
}
active proctype auditor() {
  do
  :: atomic { !locked -> locked = true };
     assert(a + b == 1000000000);
     assert(a >= 0 && b >= 0);
     locked = false
  od
}
