// set_priority takes 1 to 255.
byte p;
init { set_priority(0, p) }
