"""The refusals that have a status of their own. Any other `PlygroundError` is a 400."""

from plyground.core.errors import PlygroundError


class Refusal(PlygroundError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
