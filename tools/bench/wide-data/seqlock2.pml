/* holds */
#define MAX 1000000000
int version; int data[2]; bool writing;
active [2] proctype writer() {
  int v;
end: do
  :: atomic { !writing && version < MAX -> writing = true };
     version++; select (v : 1 .. 65535); data[0] = v; data[1] = -v; version++; writing = false
  od
}
active proctype reader() {
  int before, after, a, b;
  do
  :: before = version; a = data[0]; b = data[1]; after = version;
     if :: before == after && (before & 1) == 0 -> assert(a + b == 0) :: else fi
  od
}
