/* violated */
active proctype order() {
  int count, price, cost;
  select (count : 1 .. 100000); select (price : 1 .. 50000);
  cost = count * price;
  if :: cost > 0 && cost <= 1000000 -> assert(count <= 1000 || price <= 1000) :: else fi
}
