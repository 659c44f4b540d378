// An accept label in the block that lies on no cycle.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype P() { link!pong; link?pong; do :: link!ping; link?ping od }
trace { accept: link!pong; do :: link!ping od }
