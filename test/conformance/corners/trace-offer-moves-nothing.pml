// A rendezvous send that nobody receives leaves the block where it is.
mtype = { ping, pong };
chan link = [0] of { mtype };
active proctype P() { if :: link!pong :: link!ping fi }
active proctype Q() { link?ping }
trace { if :: link!ping :: link!pong; link!pong fi }
