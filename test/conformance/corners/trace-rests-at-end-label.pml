// An end label makes a point of the block a valid end.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype P() { link!ping; end: false }
trace { link!ping; end: link!pong }
