/* holds */
active proctype p() { int w, h; do :: select (w : 0 .. 40000); select (h : 0 .. 50000); assert(w * h >= 0) od }
