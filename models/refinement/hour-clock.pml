/*
 * A specification: a clock that shows the hour, from 0 to 23. After Lamport, "Specifying Systems" (2002).
 * It is refined by minute-clock.pml and am-pm-clock.pml.
 */

byte h;

active proctype Clock() {
  do
  :: h = (h + 1) % 24
  od
}
