// Once every process is gone, the block may be anywhere.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype P() { link!ping }
trace { link!ping; link!pong }
