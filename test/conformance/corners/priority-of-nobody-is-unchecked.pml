// Neither a pid that is not alive nor an assignment to _priority is checked.
init { set_priority(5, 0); _priority = 257; assert(_priority == 1) }
