// whorl-test: --sweep I=0..2 => assertions:9
// whorl-test: -D I=2 => assertions:8
// whorl-test: -D I=0 -D SPARE => assertions
// whorl-test: -D I=0 -D SPARE --deny-warnings => assertions
// whorl-test: --sweep I=3..2
byte a[2], i = I;
active proctype P() {
  a[i] = 1;
  assert(a[0] + a[1] == 2)
}
