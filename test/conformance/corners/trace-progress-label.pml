// A progress label in the block counts for cycles.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype P() { do :: link!ping; link?ping od }
trace { progress: do :: link!ping; link?ping od }
