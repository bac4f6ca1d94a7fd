#!/usr/bin/env bash
# The strength of best in Santorini and Othello, and of its levels:
# benchmarks/strength_best.sh PATH_TO_SANTORINI_AI PATH_TO_GTP_RHINO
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
for rival in alphabeta:time=0.1 "gtp:command=$2 -l "{3,4}; do
    plyground match othello best:time=0.1 "$rival" --games 200 --seed 5002
done
plyground match othello best:time=0.1 "gtp:command=$2 -l 5,timeout=3000" --games 6 --seed 5002
for game in santorini santorini:gods=any othello; do
    below=random
    for level in {1..8}; do
        plyground match $game best:level=$level $below --games 2000 --seed 5002
        below=best:level=$level
    done
done
