/* holds */
mtype = { pay, refund, done };
chan req = [1] of { mtype, int }; chan resp = [1] of { mtype, int };
int wallet = 50000000, held, shop;
active proctype buyer() {
  int price, back;
  do
  :: wallet > 0 -> select (price : 1 .. wallet); wallet = wallet - price; req ! pay, price;
     if :: resp ? refund, back -> assert(back == price); wallet = wallet + back :: resp ? done, _ fi;
     assert(wallet + shop == 50000000 && held == 0)
  :: else -> break
  od
}
active proctype agent() {
  int m;
end: do
  :: req ? pay, m -> held = m;
     if :: shop = shop + held; held = 0; resp ! done, 0 :: held = 0; resp ! refund, m fi
  od
}
