/*
 * Leader election on a one-way ring of N nodes, after Chang and Roberts (1979).
 *
 * Each node sends its identity round the ring, and passes on only identities above its own. The
 * highest is the only one to come home. Its owner then announces the result.
 *
 * `init` deals the identities in every order, up to rotation of the ring.
 */
// whorl-test:
// whorl-test: -D N=3

#ifndef N
#define N 4
#endif

mtype = { candidate, elected };

/* A link has room for every message that can be in flight, so no send waits. */
chan link[N] = [N] of { mtype, byte };

byte leaders;  /* how many nodes believe that they have won */
byte informed; /* how many know the result */

proctype Node(chan left, right; byte identity) {
  byte seen;

  right ! candidate, identity;
  do
  :: left ? candidate, seen ->
     if
     :: seen > identity -> right ! candidate, seen
     :: seen < identity
     :: seen == identity -> leaders++; right ! elected, identity
     fi
  :: left ? elected, seen -> break
  od;

  assert(seen == N);
  if
  :: seen != identity -> right ! elected, seen
  :: else
  fi;
  informed++
}

init {
  byte identity[N];
  byte node, other;

  atomic {
    /* Node 0 gets the highest identity. Each later node takes a new one and swaps with any before it, or not. */
    identity[0] = N;
    for (node : 1 .. N - 1) {
      select (other : 1 .. node);
      identity[node] = identity[other];
      identity[other] = node
    }
    for (node : 0 .. N - 1) {
      run Node(link[node], link[(node + 1) % N], identity[node])
    }
    other = 0
  }
}

ltl unique { [] (leaders <= 1) }
ltl settled { <> [] (leaders == 1 && informed == N) }
