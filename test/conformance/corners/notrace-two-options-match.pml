// An event must match one option only.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype P() { link!ping }
notrace { if :: link!ping :: link!_ fi; link!pong }
