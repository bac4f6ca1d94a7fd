"""Lowering a network's squared error by gradient descent. Only this module imports JAX."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from plyground.core.extras import load_extra
from plyground.core.models import Arrays, shaped

# From NumPy or JAX's twin of it, the weights and a batch of inputs, to a batch of outputs.
Forward = Callable[[Any, Any, Any], Any]
_MEAN_OVER = 10  # The mean is over about the last tenth of all steps.


def check_installed() -> None:
    for module in ("jax", "optax"):
        load_extra(module, "neural", "This method needs JAX and Optax")


class Descent:
    """`weights` is a running mean of those that Adam moves, which jump about with noisy labels.

    The mean is over at most `mean_steps`. A shallow copy of a descent goes on by itself.
    """

    def __init__(
        self, first: Arrays, forward: Forward, rate: float, mean_steps: int, example: Any
    ) -> None:
        import optax

        first = {name: array.astype(np.float32) for name, array in first.items()}
        self._forward, self._steps = forward, _compiled_steps(forward, rate, mean_steps)
        self._state = first, first, optax.adam(rate).init(first)
        self._steps(self._state, example)  # So that no clock counts compiling.

    @property
    def weights(self) -> Arrays:
        return {name: np.asarray(array) for name, array in self._state[0].items()}

    def descend(self, inputs: Any, labels: Any) -> None:
        """Take a step for each batch. The batches are shaped as the `example` was."""
        # JAX returns at once. Waiting for the call before keeps the queue from growing.
        np.asarray(self._state[2][0].count)
        self._state = self._steps(self._state, (inputs, labels))

    def loss(self, inputs: Any, labels: Any) -> float:
        """The mean squared error on one batch."""
        return float(np.mean((self._forward(np, self.weights, inputs) - labels) ** 2))

    def arrays(self) -> Arrays:
        mean, moving, (adam, *_) = self._state
        parts = {"mean": mean, "moving": moving, "mu": adam.mu, "nu": adam.nu}
        named = {f"{use}_{name}": a for use, part in parts.items() for name, a in part.items()}
        return {name: np.atleast_1d(a) for name, a in (named | {"steps": adam.count}).items()}

    def restore(self, arrays: Arrays) -> None:
        saved = {n: shaped(arrays[n], a.dtype.type, *a.shape) for n, a in self.arrays().items()}
        mean, moving, mu, nu = (
            {name: saved[f"{use}_{name}"] for name in self._state[0]}
            for use in ("mean", "moving", "mu", "nu")
        )
        adam, *rest = self._state[2]
        self._state = mean, moving, (adam._replace(count=saved["steps"][0], mu=mu, nu=nu), *rest)


@functools.cache
def _compiled_steps(forward: Forward, rate: float, mean_steps: int) -> Callable[..., Any]:
    import jax
    import optax

    adam = optax.adam(rate)

    def squared_error(weights: Any, inputs: Any, labels: Any) -> Any:
        return ((forward(jax.numpy, weights, inputs) - labels) ** 2).mean()

    def step(carried: Any, batch: Any) -> tuple[Any, None]:
        mean, moving, moments = carried
        changes, moments = adam.update(jax.grad(squared_error)(moving, *batch), moments)
        moving = optax.apply_updates(moving, changes)
        share = jax.numpy.maximum(1 / mean_steps, _MEAN_OVER / (_MEAN_OVER + moments[0].count))
        return (optax.incremental_update(moving, mean, share), moving, moments), None

    return jax.jit(lambda carried, batches: jax.lax.scan(step, carried, batches)[0])
