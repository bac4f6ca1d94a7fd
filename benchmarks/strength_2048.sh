#!/usr/bin/env bash
# The strength figures of docs/benchmarks.md. No seed here was used to choose a setting.
#   benchmarks/strength_2048.sh sizes | ten-minutes FOLDER
set -euo pipefail
case "${1:-}" in
sizes)
    for games in 2x2=2000 3x3=2000 3x4=200 5x5=12; do
        plyground eval "2048:size=${games%=*}" best greedy --games "${games#*=}" --seed 21004
    done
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
