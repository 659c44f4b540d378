// A message of one field goes on with zeros.
chan c = [1] of { byte };
init { c!1; assert(c?[1, 0] && !c?[1, 2]) }
