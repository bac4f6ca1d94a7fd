"""Steps a second of the vector environment on one thread, beside Gymnasium's own way to batch.

python benchmarks/vector_env.py
"""

import statistics
import time

import gymnasium
import numpy as np

BOARDS, TURNS = 4096, 5
STEPS = {"vector_entry_point": 2000, "sync": 5}


def speed(envs: gymnasium.vector.VectorEnv, steps: int) -> float:
    """The actions are drawn beforehand, so about a sixth of them move nothing."""
    actions = np.random.default_rng(0).integers(4, size=(steps, BOARDS))
    began = time.perf_counter()
    for row in actions:
        envs.step(row)
    return steps * BOARDS / (time.perf_counter() - began)


def main() -> None:
    name = "plyground.envs:Plyground/2048-v0"
    envs = {mode: gymnasium.make_vec(name, BOARDS, mode) for mode in STEPS}
    for each in envs.values():
        each.reset(seed=0)
    turns = [[speed(envs[mode], steps) for mode, steps in STEPS.items()] for _ in range(TURNS)]
    native, looped = (statistics.median(column) for column in zip(*turns, strict=True))
    print(f"Native {native:,.0f}, SyncVectorEnv {looped:,.0f}, ratio {native / looped:,.0f}")


if __name__ == "__main__":
    main()
