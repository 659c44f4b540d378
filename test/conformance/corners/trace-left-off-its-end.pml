// The processes stop at valid ends, and the block does not.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype Talker() { link!ping }
active proctype Listener() { end: do :: link?_ od }
trace { do :: link!ping; link!pong od }
