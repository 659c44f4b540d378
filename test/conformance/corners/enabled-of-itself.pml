// A process cannot ask whether it is itself enabled.
init { assert(!enabled(_pid) || true) }
