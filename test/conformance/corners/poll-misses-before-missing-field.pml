// A poll that fails at an earlier field never comes to the missing one.
chan c = [1] of { byte, byte };
init { c!1, 1; if :: c?[2, 1, 2] :: skip fi }
