"""Takes out of the old games those that are no sample of master play. Reads PGN, and writes the rest.

usage: python3 openings/clean_games.py book_1.02.pgn > old.pgn
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

WHITES_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
SIDES = ["White", "Black"]
DISPLAY = re.compile(r"simul|\bsim\b|blind|exhib|casual|offhand|odds|consult", re.IGNORECASE)
NOBODY = {"nn", "amateur", "unknown"}
# As far as the book reads a game.
BOOK_PLIES = 40
OPENING_PLIES = 8
# Over a career, hardly a champion scores this much. A collection of somebody's best games does.
TOO_GOOD = 0.75
ENOUGH_GAMES = 10


@dataclass
class Game:
    text: str
    tags: dict[str, str]
    moves: tuple[str, ...]

    def surname(self, side: str) -> str:
        return re.split("[ ,]", self.tags[side].lower())[0]

    def points(self, side: str) -> float:
        white = WHITES_POINTS[self.tags["Result"]]
        return white if side == "White" else 1 - white


def read(path: Path) -> list[Game]:
    games = []
    for text in re.split(r"(?m)^(?=\[Event )", path.read_text(encoding="latin-1"))[1:]:
        moves = re.findall(r"[a-hKQRBNO][-\w=]+", re.sub(r"(?m)^\[.*", "", text))
        games.append(Game(text, dict(re.findall(r'\[(\w+) "(.*)"\]', text)), tuple(moves[:BOOK_PLIES])))
    return games


def finished(games: list[Game]) -> list[Game]:
    return [game for game in games if game.tags["Result"] in WHITES_POINTS]


def once_each(games: list[Game]) -> list[Game]:
    """The collections overlap, and spell the players' names in several ways."""
    players: dict[tuple[str, ...], set[str]] = defaultdict(set)
    kept = []
    for game in games:
        seen = players[game.tags["Result"], *game.moves]
        own = {side + game.surname(side)[:4] for side in SIDES}
        if not seen & own:
            kept.append(game)
        seen |= own
    return kept


def serious(games: list[Game]) -> list[Game]:
    def is_display(game: Game) -> bool:
        is_anonymous = any(game.surname(side) in NOBODY for side in SIDES)
        return is_anonymous or bool(DISPLAY.search(f"{game.tags['Event']} {game.tags['Site']}"))

    return [game for game in games if not is_display(game)]


def is_too_good(points: list[float]) -> bool:
    return len(points) >= ENOUGH_GAMES and sum(points) > TOO_GOOD * len(points)


def without_best_games(games: list[Game]) -> list[Game]:
    points = defaultdict(list)
    for game in games:
        for side in SIDES:
            points[game.surname(side)].append(game.points(side))
    chosen = {player for player, own in points.items() if is_too_good(own)}
    return [game for game in games if not any(game.surname(side) in chosen for side in SIDES)]


def without_pet_lines(games: list[Game]) -> list[Game]:
    """Where one player has most of a line's games and wins them, its results are the player's and not the line's."""
    lines = defaultdict(list)
    for game in games:
        for plies in range(1, min(OPENING_PLIES, len(game.moves)) + 1):
            lines[game.moves[:plies]].append(game)
    dropped: set[int] = set()
    for played in (played for played in lines.values() if len(played) >= ENOUGH_GAMES):
        for side in SIDES:
            by_player = defaultdict(list)
            for game in played:
                by_player[game.surname(side)].append(game)
            most = max(by_player.values(), key=len)
            if 2 * len(most) > len(played) and is_too_good([game.points(side) for game in most]):
                dropped.update(map(id, most))
    return [game for game in games if id(game) not in dropped]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    games = read(Path(sys.argv[1]))
    steps: list[Callable[[list[Game]], list[Game]]] = [
        finished,
        once_each,
        serious,
        without_best_games,
        without_pet_lines,
    ]
    for step in steps:
        before, games = len(games), step(games)
        print(f"{step.__name__}: {before - len(games)} left out, {len(games)} stay", file=sys.stderr)
    sys.stdout.buffer.write("".join(game.text for game in games).encode("latin-1"))


if __name__ == "__main__":
    main()
