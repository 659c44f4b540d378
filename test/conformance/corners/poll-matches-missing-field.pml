// A poll of a field that the messages lack.
chan c = [1] of { byte, byte };
init { c!1, 1; if :: c?[1, 1, 2] :: skip fi }
