// A sorted send finds its place before the value is cut.
chan c = [2] of { byte };
byte x;
init { c!5; c!!-1; c?x; assert(x == 255); c?x; c!7; c!!258; c?x; assert(x == 7) }
