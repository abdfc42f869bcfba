"""How often a game has the opening that was asked for, and how long selecting it takes.

usage: python3 -m benches.quality.steering MASTERS.pgn [BOOK]

The opponent allows the opening: it draws from the moves of the games in MASTERS.pgn that had the opening's name after
20 plies. Where none of those has the position, it draws from the other games' moves that lead to no other name. A game
ends early where it has no move, or Tabiya leaves its book.
"""

import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import chess.engine

import chess
from benches.inputs import main_line_words, split_games
from benches.programs import TABIYA, book_move

PLIES = 20
GAMES = 400


@dataclass
class Opening:
    query: str
    side: chess.Color
    # Matches the names that count.
    pattern: str


OPENINGS = [
    Opening("sicilian", chess.BLACK, "^Sicilian"),
    Opening("najdorf", chess.BLACK, "^Sicilian Defense: Najdorf"),
    Opening("dragon", chess.BLACK, "^Sicilian Defense: Dragon"),
    Opening("sveshnikov", chess.BLACK, "^Sicilian Defense: Lasker-Pelikan"),
    Opening("french", chess.BLACK, "^French"),
    Opening("caro-kann", chess.BLACK, "^Caro-Kann"),
    Opening("pirc", chess.BLACK, "^Pirc"),
    Opening("scandinavian", chess.BLACK, "^Scandinavian"),
    Opening("alekhine", chess.BLACK, "^Alekhine"),
    Opening("petroff", chess.BLACK, "^Petrov"),
    Opening("berlin", chess.BLACK, "^Ruy Lopez: Berlin"),
    Opening("KID", chess.BLACK, "^King's Indian Defense"),
    Opening("grunfeld", chess.BLACK, "^Grunfeld"),
    Opening("nimzo", chess.BLACK, "^Nimzo-Indian"),
    Opening("queens indian", chess.BLACK, "^Queen's Indian Defense"),
    Opening("QGD", chess.BLACK, "^Queen's Gambit Declined"),
    Opening("QGA", chess.BLACK, "^Queen's Gambit Accepted"),
    Opening("slav", chess.BLACK, "^Slav Defense"),
    Opening("semi-slav", chess.BLACK, "^Semi-Slav"),
    Opening("benoni", chess.BLACK, "^Benoni"),
    Opening("dutch", chess.BLACK, "^Dutch"),
    Opening("ruy lopez", chess.WHITE, "^Ruy Lopez"),
    Opening("italian", chess.WHITE, "^Italian"),
    Opening("scotch", chess.WHITE, "^Scotch"),
    Opening("london", chess.WHITE, "London System"),
    Opening("catalan", chess.WHITE, "^Catalan"),
    Opening("english", chess.WHITE, "^English Opening"),
]


@dataclass
class Step:
    """A node in the tree of all games."""

    before: str
    move: chess.Move
    name: str
    board: chess.Board
    next: dict[str, "Step"] = field(default_factory=dict)


Moves = dict[str, Counter[chess.Move]]


def read_names() -> dict[str, str]:
    names = {}
    for row in json.loads(subprocess.run([TABIYA, "list", "--json"], check=True, capture_output=True).stdout):
        board = chess.Board()
        for move in row["moves"]:
            board.push_uci(move)
        names[board.epd()] = row["name"]
    return names


def read_games(path: Path, names: dict[str, str]) -> list[list[Step]]:
    root = Step("", chess.Move.null(), "", chess.Board())
    games = []
    for text in split_games(path):
        steps = [root]
        for word in main_line_words(text)[:PLIES]:
            last = steps[-1]
            if word not in last.next:
                board = last.board.copy(stack=False)
                move = board.push_san(word)
                last.next[word] = Step(last.board.epd(), move, names.get(board.epd(), last.name), board)
            steps.append(last.next[word])
        games.append(steps[1:])
    return [game for game in games if game]


def count_moves(games: list[list[Step]]) -> Moves:
    moves: Moves = defaultdict(Counter)
    for step in (step for game in games for step in game):
        moves[step.before][step.move] += 1
    return moves


@dataclass
class Opponent:
    opening: Opening
    names: dict[str, str]
    inside: Moves
    everywhere: Moves
    rng: random.Random

    def keeps_name(self, board: chess.Board, move: chess.Move) -> bool:
        after = board.copy(stack=False)
        after.push(move)
        name = self.names.get(after.epd())
        return name is None or re.search(self.opening.pattern, name) is not None

    def reply(self, board: chess.Board) -> chess.Move | None:
        others = self.everywhere.get(board.epd(), Counter())
        moves = self.inside.get(board.epd()) or {m: n for m, n in others.items() if self.keeps_name(board, m)}
        return self.rng.choices(list(moves), list(moves.values()))[0] if moves else None


def play(engine: chess.engine.SimpleEngine, opponent: Opponent) -> str:
    """Returns the game's name."""
    board, name = chess.Board(), ""
    while board.ply() < PLIES:
        move = book_move(engine, board) if board.turn == opponent.opening.side else opponent.reply(board)
        if move is None:
            break
        board.push(move)
        name = opponent.names.get(board.epd(), name)
    return name


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    names = read_names()
    games = read_games(Path(sys.argv[1]), names)
    everywhere = count_moves(games)
    shares, times = [], []
    for opening in OPENINGS:
        inside = count_moves([game for game in games if re.search(opening.pattern, game[-1].name)])
        opponent = Opponent(opening, names, inside, everywhere, random.Random(1))
        with chess.engine.SimpleEngine.popen_uci(TABIYA) as engine:
            engine.configure({"Seed": 1, "Opening": opening.query, "BookFile": "".join(sys.argv[2:])})
            started = time.perf_counter()
            engine.ping()
            times.append(time.perf_counter() - started)
            played = [play(engine, opponent) for _ in range(GAMES)]
        others = Counter(name.split(":")[0] for name in played if not re.search(opening.pattern, name))
        shares.append(1 - others.total() / GAMES)
        print(f"{opening.query:14} {shares[-1]:6.1%}  {dict(others.most_common(3))}", flush=True)
    print(f"mean {statistics.mean(shares):.1%}, worst {min(shares):.1%}; selecting takes {max(times):.2f} s at most")


if __name__ == "__main__":
    main()
