// A rendezvous send that nobody receives can complete the forbidden sequence.
mtype = { ping, pong };
chan link = [0] of { mtype };
active proctype P() { end: link!ping }
notrace { end: link!ping }
