// A rendezvous send is judged even if nobody receives it.
mtype = { ping, pong };
chan link = [0] of { mtype };
active proctype P() { if :: link!pong :: link!ping fi }
active proctype Q() { link?ping }
trace { link!ping }
