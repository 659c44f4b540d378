// A jump that opens an option takes an event of its own.
mtype = { ping, pong };
chan link = [1] of { mtype };
active proctype P() { link!pong; link?_; link!ping }
trace { do :: link!ping :: break od; link!pong }
