// A poll of a field that the messages lack.
chan c = [1] of { byte };
init { c!1; if :: c?[1, 2] :: skip fi }
