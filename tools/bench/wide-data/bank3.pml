/* holds */
#define N 3
int balance[N] = 1000000;
active [2] proctype teller() {
  int amount; byte from, to;
  do
  :: select (from : 0 .. 2); select (to : 0 .. 2);
     select (amount : 1 .. 3000000);
     atomic {
       if
       :: balance[from] >= amount -> balance[from] = balance[from] - amount; balance[to] = balance[to] + amount
       :: else
       fi
     }
  od
}
ltl conserved { [] (balance[0] + balance[1] + balance[2] == 3000000) }
ltl solvent { [] (balance[0] >= 0 && balance[1] >= 0 && balance[2] >= 0) }
