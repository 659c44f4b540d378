// An event must match one option only.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype P() { link!ping }
trace { if :: link!ping :: link!_ fi }
