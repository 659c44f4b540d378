// A notrace block that has lost track is at a valid end.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype P() { link!ping; end: false }
notrace { link!pong; link!pong }
