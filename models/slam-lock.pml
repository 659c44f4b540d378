/*
 * The locking loop by which the SLAM papers explain abstraction refinement (Ball and Rajamani, 2001).
 * A driver holds a lock while it looks for a request, and gives it up to serve one. It goes round again exactly if it
 * has served one, which it tells by a count of packets. So the lock is used rightly only because of how two 32-bit
 * numbers relate, and no search can list their values.
 */
// whorl-test: --engine smt

int packets, packetsBefore;
bool locked;

inline acquire() { atomic { assert(!locked); locked = true } }
inline release() { atomic { assert(locked); locked = false } }

active proctype driver() {
again:
  acquire();
  packetsBefore = packets;
  if
  :: release(); packets++
  :: skip
  fi;
  if
  :: packets != packetsBefore -> goto again
  :: else
  fi;
  release();
  goto again
}
