"""Importing this registers the games' Gymnasium environments, such as `Plyground/2048-v0`.

`gymnasium.make("plyground.envs:Plyground/2048-v0")` imports it by itself. `Plyground/Solo-v0`
is whichever game for one its keyword `game` names.
"""

from plyground import catalog
from plyground.core.extras import load_extra

__all__: list[str] = []

_gymnasium = load_extra("gymnasium", "gymnasium", "This environment needs Gymnasium")
_gymnasium.register("Plyground/Solo-v0", entry_point="plyground:gymnasium_env")
for _game in catalog.BUILTIN_GAMES.values():
    if _offer := _game.declaration.environment:
        _gymnasium.register(_offer.id, entry_point=_offer.single, vector_entry_point=_offer.vector)
