"""Fitting the network of `rollout` by gradient descent. Only this module imports JAX."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from plyground.core.errors import SpecError
from plyground.core.models import Arrays, shaped
from plyground.values.rollout_network import INPUTS, Floats, layer_shapes

BATCH, STEPS_A_CALL = 256, 32
# The mean is over about the last tenth of all steps, and at most the last 5,000.
_MEAN_OVER, _LEAST_SHARE = 10, 1 / 5000


def check_installed() -> None:
    try:
        import optax  # noqa: F401
    except ImportError:
        raise SpecError(
            "This method needs JAX and Optax. In your clone of Plyground, run: "
            'pip install -e ".[neural]"'
        ) from None


class Descent:
    """`weights` is a running mean of those that Adam moves, which jump about with noisy labels."""

    def __init__(self, layers: int, width: int, rate: float, seed: int) -> None:
        import optax

        random, shapes = np.random.default_rng(seed), layer_shapes(layers, width)
        # He's scale for the weights, and zero for the biases.
        spreads = {name: (2 / shape[0]) ** 0.5 * (len(shape) - 1) for name, shape in shapes.items()}
        first = {
            n: random.normal(0, spreads[n], shape).astype(np.float32) for n, shape in shapes.items()
        }
        self._layers, self._steps = layers, _compiled_steps(layers, rate)
        self._state = first, first, optax.adam(rate).init(first)
        batches = np.zeros((STEPS_A_CALL, BATCH, INPUTS), np.float32)
        self._steps(self._state, (batches, batches[..., 0]))  # So that no clock counts compiling.

    @property
    def weights(self) -> Arrays:
        return {name: np.asarray(array) for name, array in self._state[0].items()}

    def fit(self, inputs: Floats, labels: Floats) -> None:
        """Take `STEPS_A_CALL` steps, each over `BATCH` rows."""
        batches = inputs.reshape(STEPS_A_CALL, BATCH, -1), labels.reshape(STEPS_A_CALL, BATCH)
        self._state = self._steps(self._state, batches)

    def predict(self, inputs: Floats) -> Floats:
        return np.asarray(_chances(np, self.weights, inputs, self._layers))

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


def _chances(numpy: Any, weights: Any, values: Any, layers: int) -> Any:
    """For NumPy or for JAX's twin of it."""
    for layer in range(layers + 1):
        values = values @ weights[f"weights_{layer}"] + weights[f"biases_{layer}"]
        values = numpy.maximum(values, 0) if layer < layers else values
    return 0.5 + 0.5 * numpy.tanh(0.5 * values[:, 0])


@functools.cache
def _compiled_steps(layers: int, rate: float) -> Callable[..., Any]:
    import jax
    import optax

    adam = optax.adam(rate)

    def squared_error(weights: Any, inputs: Any, labels: Any) -> Any:
        return ((_chances(jax.numpy, weights, inputs, layers) - labels) ** 2).mean()

    def step(carried: Any, batch: Any) -> tuple[Any, None]:
        mean, moving, moments = carried
        changes, moments = adam.update(jax.grad(squared_error)(moving, *batch), moments)
        moving = optax.apply_updates(moving, changes)
        share = jax.numpy.maximum(_LEAST_SHARE, _MEAN_OVER / (_MEAN_OVER + moments[0].count))
        return (optax.incremental_update(moving, mean, share), moving, moments), None

    return jax.jit(lambda carried, batches: jax.lax.scan(step, carried, batches)[0])
