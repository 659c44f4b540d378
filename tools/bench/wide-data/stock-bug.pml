/* violated */
int stock[3]; int total;
init {
  byte i;
  atomic { for (i : 0 .. 2) { select (stock[i] : 0 .. 100000); total = total + stock[i] } };
  do
  :: select (i : 0 .. 2); atomic { if :: stock[i] > 0 -> stock[i]--; total-- :: else fi }; assert(stock[0] != 777 || stock[1] != 4242 || total != 99999)
  od
}
