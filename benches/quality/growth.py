"""What a short `grow` does to a book's shares, judged by the bundled book's far deeper values.

usage: python3 -m benches.quality.growth STOCKFISH GAMES.pgn

The figures are means over the moves of the book's games against itself. A move is wrongly banned if the bundled book
has it within 50 cp of the best, and it counts by its share of the position's games.
"""

import functools
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import chess
from benches.programs import TABIYA

GAMES = 1000
PLIES = 16
SOUND = 50
RUNS = [(0, 0), (2_000, 5_000), (10_000, 50), (10_000, 5_000)]


def tabiya(*arguments: object) -> bytes:
    return subprocess.run([TABIYA, *map(str, arguments)], check=True, capture_output=True).stdout


@functools.cache
def moves(book: Path | str, fen: str) -> list[dict[str, Any]]:
    return list(json.loads(tabiya("probe", "--book", book, "--fen", fen, "--json"))["moves"])


def judge(book: Path, plain: Path) -> str:
    """Every book is judged in the same positions, which the plain one leads to."""
    rng = random.Random(1)
    losses, banned = [], []
    for _ in range(GAMES):
        board = chess.Board()
        while board.ply() < PLIES and (played := moves(plain, board.epd())):
            values = {move["uci"]: move["eval"] for move in moves("library", board.epd()) if move["eval"] is not None}
            loss = {uci: max(values.values()) - value for uci, value in values.items()}
            own = [move for move in moves(book, board.epd()) if move["uci"] in loss]
            if total := sum(move["share"] for move in own):
                losses.append(sum(move["share"] * loss[move["uci"]] for move in own) / total)
                wrong = {move["uci"] for move in own if not move["playable"] and loss[move["uci"]] <= SOUND}
                banned.append(sum(move["share"] for move in played if move["uci"] in wrong))
            board.push_uci(rng.choices(played, [move["share"] for move in played])[0]["uci"])
    return f"{statistics.mean(losses):.1f} | {statistics.mean(banned):.2%}"


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print("| Nodes | Searches | Loss a move, cp | Wrongly banned |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        plain = Path(name, "plain.tbk")
        tabiya("build", sys.argv[2], "--min-games", 10, "-o", plain)
        for nodes, searches in RUNS:
            book = Path(shutil.copy(plain, Path(name, f"{nodes}-{searches}.tbk")))
            if searches:
                tabiya("grow", book, "--engine", sys.argv[1], "--threads", 1, "--nodes", nodes, "--positions", searches)
            print(f"| {nodes:,} | {searches:,} | {judge(book, plain)} |", flush=True)


if __name__ == "__main__":
    main()
