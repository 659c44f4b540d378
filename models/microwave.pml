/*
 * The microwave oven of Clarke, Grumberg and Peled, "Model Checking" (1999), the usual first example of CTL.
 *
 *   state   1   2   3   4   5   6   7
 *   start       x           x   x   x
 *   close           x   x   x   x   x
 *   heat                x           x
 *   error       x           x
 *
 * Each d_step is one edge. Starting the oven with its door open is an error, and the user may then open and close
 * the door for ever, so `startHeats` fails. The oven can always be brought to heat, which LTL cannot say.
 */
// whorl-test: => ctl:startHeats

bool start, close, heat, error;

#define S1 (!start && !close)
#define S2 (error && !close)
#define S3 (!start && close && !heat)
#define S4 (!start && heat)
#define S5 (error && close)
#define S6 (start && !error && !heat)
#define S7 (start && heat)

active proctype Oven() {
  do
  :: d_step { S1 -> start = true; error = true }    /* start with the door open */
  :: d_step { S1 || S2 -> close = true }            /* close the door */
  :: d_step { S3 || S5 -> close = false }           /* open the door */
  :: d_step { S5 -> start = false; error = false }  /* reset */
  :: d_step { S3 -> start = true }                  /* start */
  :: d_step { S6 -> heat = true }                   /* warm up */
  :: d_step { S7 -> start = false }                 /* begin to cook */
  :: S4                                             /* cook */
  :: d_step { S4 -> heat = false }                  /* done */
  :: d_step { S4 -> heat = false; close = false }   /* open the door while cooking */
  od
}

ctl startHeats { AG (start -> AF heat) }
ctl canHeat    { AG EF heat }
ctl closedHeat { A[!heat U close] }
ctl staysCold  { AG (EG !heat <-> (S1 || S2 || S3 || S5)) }
