"""Teach a small network to play Othello as `best` does, and bring it back as an agent.

python examples/imitate.py

It needs the extra `neural`, and takes about a minute.
"""

import tempfile
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax

import plyground

TEACHER, GAMES, STEPS, WIDTH = "best:depth=2", 4000, 4000, 256

with tempfile.TemporaryDirectory() as folder:
    run, file = Path(folder, "run"), Path(folder, "moves.npz")
    plyground.match("othello", TEACHER, "best:level=5", games=GAMES, out=run)
    plyground.export(run, file, agent=TEACHER)
    with np.load(file) as saved:
        data = saved["observations"], saved["masks"], saved["actions"]


def preferences(weights, observations, masks):
    """A number for each action. An illegal one gets a very low one."""
    layer = observations.reshape(len(masks), -1).astype(jnp.float32)
    for matrix in weights[:-1]:
        layer = jax.nn.relu(layer @ matrix)
    return jnp.where(masks, layer @ weights[-1], -1e9)


def loss(weights, observations, masks, actions):
    guesses = preferences(weights, observations, masks)
    return optax.softmax_cross_entropy_with_integer_labels(guesses, actions).mean()


@jax.jit
def step(weights, moments, batch):
    changes, moments = adam.update(jax.grad(loss)(weights, *batch), moments)
    return optax.apply_updates(weights, changes), moments


luck, adam = np.random.default_rng(0), optax.adam(0.002)
shapes = (8 * 8 * 2, WIDTH), (WIDTH, WIDTH), (WIDTH, 65)
weights = [luck.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
moments = adam.init(weights)
for _ in range(STEPS):
    rows = luck.integers(len(data[0]), size=256)
    weights, moments = step(weights, moments, [array[rows] for array in data])


@jax.jit
def policy(observations, masks):
    return preferences(weights, observations, masks).argmax(axis=1)


agent = plyground.policy_agent("othello", policy, batched=True)
pair = plyground.match("othello", agent, "random", games=1000, seed=1, jobs=1).pairs[0]
print(f"It learned from {len(data[0]):,} moves, and scores {pair.score:.0%} against random.")
