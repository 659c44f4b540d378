/*
 * The alternating bit protocol (Bartlett, Scantlebury and Wilkinson, 1969) carries N messages over
 * links that lose frames.
 *
 * The sender repeats each message until it is acknowledged. One bit, flipped for each new message,
 * lets the receiver tell a new message from a repeat.
 *
 * -D NO_BIT makes the receiver ignore the bit, so that a lost acknowledgement duplicates a message.
 */
// whorl-test: => ltl:delivery
// whorl-test: -D N=8 => ltl:delivery
// whorl-test: -D NO_BIT --check assertions => assertions

#ifndef N
#define N 4
#endif

chan frames = [2] of { bit, short }; /* the bit, and the message: its own number */
chan acks = [2] of { bit };

short received; /* how many messages the receiver has accepted */
bool lost;      /* whether a link dropped the latest frame or acknowledgement */

active proctype Sender() {
  short message;
  bit current, acknowledged;

  do
  :: message < N ->
     if
     :: atomic { frames ! current, message; lost = false }
     :: lost = true
     fi;
     if
     :: acks ? acknowledged ->
        if
        :: acknowledged == current -> message++; current = 1 - current
        :: else
        fi
     :: timeout /* nothing is on its way: send again */
     fi
  :: else -> break
  od
}

active proctype Receiver() {
  short message;
  bit expected, seen;

end:
  do
  :: frames ? seen, message ->
#ifdef NO_BIT
     expected = seen;
#endif
     if
     :: seen == expected ->
        assert(message == received); /* in order, with no gap and no duplicate */
        received++;
        expected = 1 - expected
     :: else
     fi;
     if
     :: atomic { acks ! seen; lost = false }
     :: lost = true
     fi
  od
}

/* No protocol can promise this, because the links may lose everything. */
ltl delivery { <> (received == N) }

/* If the losses stop, all messages arrive. */
ltl recovery { (<> [] !lost) -> (<> (received == N)) }
