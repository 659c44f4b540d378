/*
 * A clock with hours and minutes. The hour clock does not see the minutes: to it, their steps are stuttering.
 *
 *   whorl refine minute-clock.pml hour-clock.pml --fair weak
 *
 * -D BROKEN counts on to hour 24. -D STUCK never carries the minutes, which only --fair counts as a fault.
 */
// whorl-test: --refines hour-clock.pml --fair weak
// whorl-test: --refines hour-clock.pml -D BROKEN => refinement
// whorl-test: --refines hour-clock.pml -D STUCK
// whorl-test: --refines hour-clock.pml -D STUCK --fair weak => refinement

byte h, m;

#ifdef BROKEN
#define HOURS 25
#else
#define HOURS 24
#endif

active proctype Clock() {
  do
  :: d_step { m < 59 -> m++ }
#ifdef STUCK
  :: d_step { m == 59 -> m = 0 }
#else
  :: d_step { m == 59 -> m = 0; h = (h + 1) % HOURS }
#endif
  od
}
