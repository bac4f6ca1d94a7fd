"""Writing the games of a run or a file in another program's format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from plyground.api.game_files import GameFault, list_games, played_games, warn_of
from plyground.api.lookup import load_game
from plyground.core.errors import FileError, SpecError
from plyground.core.files import MAX_TEXT_BYTES, replaced
from plyground.rules.formats.recognition import format_of, formats_of
from plyground.rules.formats.written import FileFormat, GameFile, PlayedGame, checked
from plyground.rules.sequential import SequentialGame


@dataclass(frozen=True)
class Conversion:
    """`games` were written to `out`. `faults` are those that could not be read."""

    game: str
    out: Path
    games: int
    faults: Sequence[GameFault]


def convert(
    game: object,
    file: str | Path,
    out: str | Path,
    *,
    number: int | None = None,
    overwrite: bool = False,
) -> Conversion:
    """Write the games of `file`, or those of one `number`, in the format that `out` ends in.

    Raises `FileError`, and writes nothing, if they would not read back the same.
    """
    rules, target, faults = load_game(game), Path(out), list[GameFault]()
    if not isinstance(rules, SequentialGame):
        raise SpecError(f"Other programs have no format for games of {rules.title}.")
    writers = {each.suffix: each for each in reversed(formats_of(rules)) if each.suffix}
    if target.suffix.lower() not in writers:
        endings = " or ".join(sorted(writers))
        raise SpecError(f"For {rules.title}, --out must end in {endings}, and {out} does not.")
    if target.exists() and not overwrite:
        raise FileError(f"{out} exists. Give another name, or --overwrite to replace it.")
    games = played_games(rules, list_games(Path(file), rules), str(file), faults, number)
    texts = list(_texts(rules, games, writers[target.suffix.lower()], str(out)))
    if faults and target.exists() and target.samefile(file):
        raise FileError(f"{faults[0].error} It would be lost, so write to another file.")
    warn_of(faults, str(file))
    with replaced(target) as temporary:
        temporary.write_bytes(b"".join(texts))
    return Conversion(str(rules), target, len(texts), faults)


def _texts(
    rules: SequentialGame, games: Iterator[tuple[int, PlayedGame]], form: FileFormat, name: str
) -> Iterator[bytes]:
    assert form.write
    size = 0
    for number, game in games:
        file = GameFile.of_text(form.write(game), name)
        if not _reads_back(rules, file, game):
            raise FileError(
                f"Game {number} would not read back the same from {name}. A first position, or a "
                "game with no moves, needs .pgn. Moves that hold brackets or spaces need .txt."
            )
        if (size := size + len(file.data)) > MAX_TEXT_BYTES:
            raise FileError(
                f"From game {number} on, {name} would be larger than the {MAX_TEXT_BYTES // 2**20} "
                "MB that can be read back. Convert fewer games."
            )
        yield file.data


def _reads_back(rules: SequentialGame, file: GameFile, game: PlayedGame) -> bool:
    try:
        found = [checked(rules, 1, each) for each in format_of(rules, file).read(rules, file)]
    except FileError:
        return False
    starts = rules.of_one_game([game.start, *(each.start for each in found)])
    return [each.steps for each in found] == [game.steps] and starts[0] == starts[1]
