// In a trace block a variable or _ matches any value.
chan c = [1] of { byte };
byte x;
active proctype P() { c!1; c?_; c!2; c?_ }
trace { c!_; c?x; c!x; c?2 }
