// A cycle that avoids the progress label of the block.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype P() { do :: link!ping; link?_ :: link!pong; link?_ od }
trace { do :: link!ping; progress: link?ping :: link!pong; link?pong od }
