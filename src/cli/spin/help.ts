export const SPIN_HELP = `Usage: whorl spin [options] MODEL     (or whorl-spin)

Takes SPIN's flags and prints SPIN's report. Any flag that is not listed here is refused.

Jobs:
  -run, -search    verify; the options of pan and of its compiler follow this flag
  -a               write a pan.c that hands its defines and arguments to Whorl
  -t[N], -k FILE   replay MODEL.trail, MODELN.trail or FILE
  -f FORMULA       without a model, print the formula's never claim; -F FILE reads it from a file
  -V               print the version
  (none)           simulate; -nSEED repeats a run

Reading the model:
  -DNAME[=VALUE]   define a macro, on either side of -run; -UNAME takes it back
  -N FILE          add the never claim in FILE
  -f FORMULA       add the never claim of FORMULA

Replay and simulation:
  -p -g -l -s -r   show statements, globals, locals, sends, receives
  -c               show messages in columns
  -b -B -T         leave out printf, the final state, the indentation of printf
  -jN -uN          hide the first N steps, stop after N steps

For pan, or after -run:
  -a -l -f         cycles through accept labels, non-progress cycles, weak fairness
  -N NAME          check this claim (also -ltl NAME after -run)
  -A -E -n         ignore assertions, ignore end states, list no unreached code
  -cN -e           stop at N errors (0: never), write a numbered trail for each
  -QN              stop after N minutes
  -r[N]            replay the trail

For the C compiler, or after -run:
  -DSAFETY -DNP -DNOCLAIM -DNOREDUCE -DBITSTATE -DMEMLIM=MEGABYTES
  After -run also: -safety -np -noclaim -noreduce -bitstate

Accepted and not needed:
  spin             -v -w -o1 to -o5
  pan              -mN -wN -i -I -b -v, and after -run -bfs -collapse -hc -O2
  defines          VECTORSZ COLLAPSE NFAIR NOFAIR XUSAFE REACH BFS MA HC HC4 SC SPACE NOBOUNDCHECK

Examples:
  whorl spin -run -ltl fair -f lock.pml
  whorl spin -a lock.pml && cc -DSAFETY -o pan pan.c && ./pan
  whorl spin -t -p lock.pml
`;
