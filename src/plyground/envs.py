"""Importing this registers 2048 with Gymnasium, as `Plyground/2048-v0`.

`gymnasium.make("plyground.envs:Plyground/2048-v0")` imports it by itself.
"""

from plyground.core.extras import load_extra

__all__: list[str] = []

load_extra("gymnasium", "gymnasium", "This environment needs Gymnasium").register(
    "Plyground/2048-v0",
    entry_point="plyground.games.g2048.environment:Env2048",
    vector_entry_point="plyground.games.g2048.environment:VectorEnv2048",
)
