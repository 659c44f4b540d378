#!/bin/sh
# Checks the LTL translator against Spot's on random formulas. Needs Spot's tools on the PATH and a build of Whorl.
# Usage: scripts/ltlcross.sh [COUNT [SEED]]. Set WHORL to run another build.
set -eu

count=${1:-10000}
seed=${2:-1}
whorl=${WHORL:-node $(dirname "$0")/../dist/whorl.cjs}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

randltl a b c d -n "$count" --seed "$seed" --tree-size 8..22 --simplify=0 --ltl-priorities xor=0,M=0 >"$work/formulas"

# ltlcross starts a process for each formula and then for its negation. Translate them all in one, in that order.
ltlfilt --full-parentheses "$work/formulas" |
  sed 's/G/[]/g; s/F/<>/g; s/R/V/g; s/X/X /g; s/&/\&\&/g; s/|/||/g; s/1/true/g; s/0/false/g; p; s/.*/!(&)/' >"$work/promela"
$whorl ltl --format hoa --file "$work/promela" >"$work/automata"
awk -v work="$work" '/^HOA:/ { close(file); file = work "/" ++number ".hoa" } { print >file }' "$work/automata"
echo 1 >"$work/next"

ltlcross --file "$work/formulas" --allow-dups --quiet --stop-on-error --products 0 \
  --reference 'ltl2tgba --low --any %f >%O' \
  "{whorl}: %f; read n <$work/next; echo \$((n + 1)) >$work/next; cp $work/\$n.hoa %O"
echo "Whorl and Spot agree on $count formulas and their negations."
