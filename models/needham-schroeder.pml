/*
 * The Needham-Schroeder public-key protocol (1978), and the attack that Lowe found in 1995.
 *
 *   1. Alice -> Bob    { nonceA, Alice }   sealed with Bob's key
 *   2. Bob -> Alice    { nonceA, nonceB }  sealed with Alice's key
 *   3. Alice -> Bob    { nonceB }          sealed with Bob's key
 *
 * Each side takes the return of its own nonce as proof of who is at the other end. The intruder
 * owns the network and is also an ordinary user, whom Alice may choose to talk to. He follows no
 * plan: the search finds the attack among all that he can do.
 *
 * -D FIX adds Lowe's repair: message 2 also names its sender.
 */
// whorl-test: => ltl:agreement, ltl:secrecyB
// whorl-test: -D FIX

mtype = { msg1, msg2, msg3, alice, bob, intruder, keyA, keyB, keyI, nonceA, nonceB, nonceI, none };

/* The encrypted part of a message. Only the owner of `key` can read the other fields. */
typedef Sealed {
  mtype key;
  mtype name;
  mtype first;
  mtype second
};

/* Every message passes through the intruder. Its fields are its number, its addressee and its contents. */
chan sent = [0] of { mtype, mtype, Sealed };
chan delivered = [0] of { mtype, mtype, Sealed };

mtype partnerA = none, partnerB = none; /* whom each side believes it is talking to */
bool doneA, doneB;
bool knowsNonceA, knowsNonceB;          /* what the intruder has learnt */

#define publicKey(agent) (agent == alice -> keyA : (agent == bob -> keyB : keyI))

#ifdef FIX
#define RESPONDER bob
#define fromPartner(box) (box.name == partnerA)
#else
#define RESPONDER none
#define fromPartner(box) true
#endif

inline seal(box, withKey, aName, aFirst, aSecond) {
  atomic {
    box.key = withKey;
    box.name = aName;
    box.first = aFirst;
    box.second = aSecond
  }
}

/* Forgetting what is no longer needed keeps equal situations in one state. */
inline clear(box) {
  seal(box, 0, 0, 0, 0)
}

/* Alice and Bob each run the protocol once, and ignore a message that fails their checks. */

active proctype Alice() {
  Sealed data;
  mtype theirNonce;

  if
  :: partnerA = bob
  :: partnerA = intruder
  fi;
  seal(data, publicKey(partnerA), alice, nonceA, none);
  sent ! msg1, partnerA, data;

  do
  :: delivered ? msg2, alice, data ->
     if
     :: data.key == keyA && data.first == nonceA && fromPartner(data) -> break
     :: else -> clear(data)
     fi
  od;
  theirNonce = data.second;

  seal(data, publicKey(partnerA), none, theirNonce, none);
  sent ! msg3, partnerA, data;
  doneA = true
}

active proctype Bob() {
  Sealed data;
  mtype theirNonce;

  do
  :: delivered ? msg1, bob, data ->
     if
     :: data.key == keyB && (data.name == alice || data.name == intruder) -> break
     :: else -> clear(data)
     fi
  od;
  partnerB = data.name;
  theirNonce = data.first;

  seal(data, publicKey(partnerB), RESPONDER, theirNonce, nonceB);
  sent ! msg2, partnerB, data;

  do
  :: delivered ? msg3, bob, data ->
     if
     :: data.key == keyB && data.first == nonceB -> break
     :: else -> clear(data)
     fi
  od;
  doneB = true
}

inline chooseName(field) {
  if
  :: field = alice
  :: field = bob
  :: field = intruder
  fi
}

inline chooseKnownNonce(field) {
  if
  :: field = nonceI
  :: knowsNonceA -> field = nonceA
  :: knowsNonceB -> field = nonceB
  fi
}

/* The intruder of Dolev and Yao: he can do anything except open what is sealed for someone else. */
active proctype Intruder() {
  Sealed data;
  Sealed stored[3]; /* room for all that Alice and Bob ever send */
  byte count, slot;
  mtype number, addressee;

  do
  :: /* Intercept a message, read it if it is sealed for him, and keep it. */
     atomic {
       sent ? _, _, data;
       if
       :: data.key == keyI ->
          knowsNonceA = knowsNonceA || data.first == nonceA || data.second == nonceA;
          knowsNonceB = knowsNonceB || data.first == nonceB || data.second == nonceB
       :: else
       fi;
       seal(stored[count], data.key, data.name, data.first, data.second);
       count++;
       clear(data)
     }

  :: /* Pass something off as any of the three messages. */
     atomic {
       if
       :: number = msg1; addressee = bob
       :: number = msg2; addressee = alice
       :: number = msg3; addressee = bob
       fi;
       if
       :: /* Replay what he has kept, whether or not he can read it. */
          count > 0 ->
          select (slot : 0 .. count - 1);
          seal(data, stored[slot].key, stored[slot].name, stored[slot].first, stored[slot].second);
          slot = 0
       :: /* Compose new contents from the names and the nonces that he knows. */
          seal(data, publicKey(addressee), none, none, none);
          chooseKnownNonce(data.first);
          if
          :: number == msg1 -> chooseName(data.name)
          :: number == msg2 ->
             chooseKnownNonce(data.second);
#ifdef FIX
             chooseName(data.name)
#endif
          :: number == msg3
          fi
       fi;
       if
       :: delivered ! number, addressee, data
       :: skip /* he may think better of it, so he never waits for a listener who has gone */
       fi;
       number = 0;
       addressee = 0;
       clear(data)
     }
  od
}

/* If both finish, Alice's partner is Bob exactly when Bob's partner is Alice. */
ltl agreement { [] ((doneA && doneB) -> ((partnerA == bob) <-> (partnerB == alice))) }

/* The nonce of someone who has finished with an honest partner is unknown to the intruder. */
ltl secrecyA { [] ((doneA && partnerA == bob) -> !knowsNonceA) }
ltl secrecyB { [] ((doneB && partnerB == alice) -> !knowsNonceB) }
