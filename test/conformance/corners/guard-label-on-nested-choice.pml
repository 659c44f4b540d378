// A progress label on a choice that is itself a guard marks where each of its guards leads.
byte x;
active proctype P() { do :: progress: if :: x = 1 :: x = 2 fi; x = 0 od }
