// A goto whose label a formula names is a step.
byte x;
active proctype P() { x = 1; here: goto next; next: x = 2 }
ltl passes { <> P@here }
