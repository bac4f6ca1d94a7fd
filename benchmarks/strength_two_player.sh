#!/usr/bin/env bash
# The strength figures of the games for two: benchmarks/strength_two_player.sh FOLDER
set -euo pipefail
for game in santorini othello; do
    plyground match $game heuristic random --games 2000 --seed 4001
    plyground match $game alphabeta:time=0.1 heuristic --games 200 --seed 4001
    plyground match $game mcts heuristic --games 200 --seed 4001
done
for method in memory classifier selfplay; do
    plyground train tictactoe $method --out "$1/$method" --overwrite
    for rival in random perfect; do
        plyground match tictactoe "$method:model=$1/$method,label=$method" $rival \
            --games 2000 --openings 0 --seed 4001
    done
done
plyground train santorini rollout --out "$1/rollout" --overwrite --minutes 10 --seed 1 --jobs 1
for views in 8 1; do
    for rival in random heuristic; do
        plyground match santorini "network:model=$1/rollout,views=$views" $rival --games 600 --seed 5002
    done
done
