#!/usr/bin/env bash
# The strength of best in Santorini and Othello, and of its levels:
# benchmarks/strength_best.sh PATH_TO_SANTORINI_AI ZEBRA_COMMAND NTEST_COMMAND
set -euo pipefail
for rival in heuristic alphabeta:time=0.1; do
    plyground match santorini best:time=0.1 "$rival" --games 200 --seed 5002
done
plyground match santorini best:time=0.1 "engine:command=$1,time=0.1" --games 400 --seed 20001
gods=(apollo artemis athena atlas demeter hephaestus hermes minotaur pan prometheus)
pairings=$(mktemp)
trap 'rm "$pairings"' EXIT
for first in "${gods[@]}"; do
    printf "0000000000000000000000000/1/$first/%s\n" "${gods[@]}"
done > "$pairings"
plyground match santorini best:time=0.1 "engine:command=$1,time=0.1" --games 400 --seed 20002 \
    --positions "$pairings" --openings 4
plyground match othello best:time=0.1 "gtp:command=$2" --games 400 --seed 21012
plyground match othello best:time=0.1 "gtp:command=$3" --games 400 --seed 21013
for game in santorini santorini:gods=any othello; do
    below=random
    for level in {1..8}; do
        plyground match $game best:level=$level $below --games 2000 --seed 5002
        below=best:level=$level
    done
done
