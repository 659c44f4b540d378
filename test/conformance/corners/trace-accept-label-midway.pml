// An accept label counts at any point of the block.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype P() { do :: link!ping; link?ping od }
trace { do :: link!ping; accept: link?ping od }
