/*
 * A clock that counts from 0 to 11 twice a day. A mapping turns its state into the hour clock's:
 *
 *   whorl refine am-pm-clock.pml hour-clock.pml --map 'h = (am -> h : h + 12)'
 *
 * -D BROKEN changes `h` and `am` in two steps, so at noon the clock shows midnight for a moment.
 */
// whorl-test: --refines hour-clock.pml --map 'h = (am -> h : h + 12)' --fair weak
// whorl-test: --refines hour-clock.pml --map 'h = (am -> h : h + 12)' -D BROKEN => refinement

byte h;
bool am = true;

active proctype Clock() {
  do
  :: d_step { h < 11 -> h++ }
#ifdef BROKEN
  :: h == 11 -> h = 0; am = !am
#else
  :: d_step { h == 11 -> h = 0; am = !am }
#endif
  od
}
