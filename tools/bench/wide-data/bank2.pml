/* holds */
#define TOTAL 1000000000
int a = TOTAL, b;
active [2] proctype teller() {
  int amount;
  do
  :: select (amount : 1 .. TOTAL);
     if
     :: atomic { a >= amount -> a = a - amount; b = b + amount }
     :: atomic { b >= amount -> b = b - amount; a = a + amount }
     :: skip
     fi;
     assert(a >= 0 && b >= 0 && a + b == TOTAL)
  od
}
