// Channels in an array of structures, passed whole to a process.
typedef Port { chan in_ = [1] of { byte }; byte id = 7 }
Port port[2];
proctype W(chan c; byte id) { c?eval(id) }
init { run W(port[1].in_, port[1].id); port[0].in_!1; port[1].in_!7 }
