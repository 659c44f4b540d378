// A notrace block that is still watching must be at a valid end too.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype P() { link!ping; end: false }
notrace { link!ping; link!pong }
