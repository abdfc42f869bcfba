"""How good a book is to play from: its depth, variety, coverage and balance.

usage: python3 benches/quality.py GAMES.pgn [BOOK.bin]...

Every book is asked through the engine, with default options. For the bundled library's coverage,
its game counts are rebuilt without every 50th game, and those games are the test. Other books are
tested on the same games, which flatters one that was made from them.
"""

import io
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess.engine
import chess.pgn

import chess
from programs import ROOT, TABIYA, evaluations, find

GAMES = 1000
HELD_OUT = 50
NODES = 100_000
LOPSIDED = 100


def book_move(engine: chess.engine.SimpleEngine, board: chess.Board) -> chess.Move | None:
    """A book move reports depth 0, and a searched move more."""
    result = engine.play(board, chess.engine.Limit(depth=1), info=chess.engine.INFO_BASIC)
    return result.move if result.info.get("depth") == 0 else None


def exits(arguments: list[str]) -> Iterator[chess.Board]:
    with chess.engine.SimpleEngine.popen_uci([TABIYA, *arguments]) as engine:
        engine.configure({"Seed": 1})
        for _ in range(GAMES):
            board = chess.Board()
            while move := book_move(engine, board):
                board.push(move)
            yield board


def coverage(arguments: list[str], lines: list[list[chess.Move]]) -> list[int]:
    covered = []
    with chess.engine.SimpleEngine.popen_uci([TABIYA, *arguments]) as engine:
        for line in lines:
            board = chess.Board()
            while board.ply() < len(line) and book_move(engine, board):
                board.push(line[board.ply()])
            covered.append(board.ply())
    return covered


def hold_out(pgn: Path, folder: Path) -> list[list[chess.Move]]:
    """Makes `folder` the bundled library as it would be without the games that this returns."""
    games = re.split(r"(?m)^(?=\[Event )", pgn.read_text(errors="replace"))[1:]
    shutil.copytree(ROOT / "openings", folder, dirs_exist_ok=True)
    rest = "".join(game for index, game in enumerate(games) if index % HELD_OUT)
    subprocess.run([TABIYA, "annotate", "--library", folder, "--games", "-"], input=rest.encode(), check=True)
    read = (chess.pgn.read_game(io.StringIO(game)) for game in games[::HELD_OUT])
    return [list(game.mainline_moves()) for game in read if game]


def report(name: str, playing: list[str], covering: list[str], lines: list[list[chess.Move]]) -> None:
    with ThreadPoolExecutor() as pool:
        pending = pool.submit(coverage, covering, lines)
        boards = list(exits(playing))
    covered = pending.result()
    lopsided = sum(abs(score) > LOPSIDED for score in evaluations(find("stockfish"), boards, NODES))
    print(
        f"| {name} | {sum(board.ply() for board in boards) / GAMES:.1f} | {len({board.epd() for board in boards})} "
        f"| {sum(covered) / len(covered):.1f} | {sum(min(plies, 16) for plies in covered) / len(covered):.1f} "
        f"| {lopsided / GAMES:.1%} |",
        flush=True,
    )


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        lines = hold_out(Path(sys.argv[1]), Path(folder))
        print("| Book | Exit ply | Distinct exits | Coverage | Of the first 16 plies | Lopsided |")
        print("|---|---|---|---|---|---|")
        report("Tabiya", [], ["--library", folder], lines)
        for book in sys.argv[2:]:
            report(Path(book).name, ["--book", book], ["--book", book], lines)


if __name__ == "__main__":
    main()
