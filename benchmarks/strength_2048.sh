#!/usr/bin/env bash
# The strength figures of docs/benchmarks.md. No seed here was used to choose a setting.
#   benchmarks/strength_2048.sh sizes | ten-minutes FOLDER
set -euo pipefail
case "${1:-}" in
sizes)
    for size in 2x2 3x3 3x4; do
        plyground eval "2048:size=$size" best greedy --games 100 --seed 2003
    done
    plyground eval 2048:size=5x5 best greedy --games 10 --seed 2003
    ;;
ten-minutes)
    plyground train 2048 td --minutes 10 --seed 1 --out "$2"
    plyground eval 2048 "ntuple:model=$2,depth=1" --games 2000 --seed 2002
    ;;
*)
    echo "usage: $0 sizes | ten-minutes FOLDER" >&2
    exit 2
    ;;
esac
