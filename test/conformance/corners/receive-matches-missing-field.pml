// A receive of a field that the messages lack, on a channel that came in a message.
chan c = [1] of { byte, byte };
chan post = [1] of { chan };
init { chan d; post!c; post?d; d!1, 1; if :: d?1, 1, 2 :: skip fi }
