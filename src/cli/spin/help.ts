export const SPIN_HELP = `Usage: whorl spin [options] MODEL     (or whorl-spin)

Takes SPIN's flags and prints SPIN's report. A flag whose meaning Whorl cannot honour is refused.

Jobs:
  -run, -search    verify; the options of pan and of its compiler follow this flag
  -a               write a pan.c that hands its defines and arguments to Whorl
  -t[N], -k FILE   replay MODEL.trail, MODELN.trail or FILE; also MODEL -replay [FILE]
  -I               print each body with its macros and inlines expanded
  -f FORMULA       without a model, print the formula's never claim; -F FILE reads it from a file
  -V               print the version
  (none)           simulate; -nSEED repeats a run, -h prints the seed, -i asks for each choice

Reading the model:
  -DNAME[=VALUE]   define a macro, on either side of -run; -UNAME takes it back
  -EFLAGS          the -D, -U and -I among FLAGS; -IDIR also looks for includes in DIR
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
  -q               want every channel empty in an end state
  -cN -e           stop at N errors (0: never), write a numbered trail for each
  -QN              stop after N minutes
  -tSUFFIX -x      name trails MODEL.SUFFIX, keep a trail that exists
  -r[N] [FILE]     replay the trail; -C in columns, -S with printf alone
  -d -V            print the automata, the version

For the C compiler, or after -run:
  -DSAFETY -DNP -DNOCLAIM -DNOREDUCE -DBITSTATE -DMEMLIM=MEGABYTES
  After -run also: -safety -np -noclaim -noreduce -bitstate

Accepted and not needed: the flags and defines that size tables, order the search or
share it among cores, such as -mN -wN -kN -i -bfs -O2 -DVECTORSZ -DCOLLAPSE -DNCORE.

Examples:
  whorl spin -run -ltl fair -f lock.pml
  whorl spin -a lock.pml && cc -DSAFETY -o pan pan.c && ./pan
  whorl spin -t -p lock.pml
`;
