"""How well the bundled book knows what masters play, and where its own games end.

usage: python3 -m benches.quality.coverage STOCKFISH RECENT.pgn OLD.pgn [BOOK.tbk]

RECENT.pgn, unpacked, and OLD.pgn are the games that the book was made from. The test games are
those of every other event of the newest year. The book is made again without them, as in
openings/README.md, and is given the bundled book's searches through a journal. Its peer, plain.tbk, holds
every move of the same games, and no values.
"""

import functools
import io
import json
import math
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import chess.engine
import chess.pgn

import chess
from benches import tbk
from benches.inputs import split_games
from benches.programs import ROOT, TABIYA, book_move, bundled_book, evaluations
from openings import thin_positions

SURPRISE_PLIES = 12
MAX_SURPRISE = 8
SELF_PLAY_GAMES = 1000
NODES = 100_000
LOPSIDED = 100


def tabiya(*arguments: str | Path) -> bytes:
    return subprocess.run([TABIYA, *arguments], check=True, capture_output=True).stdout


def hold_out(recent: Path, rest: Path) -> list[list[chess.Move]]:
    """Writes the other games to `rest`."""
    games = split_games(recent)
    years = [match[1] if (match := re.search(r'\[Date "(\d{4})', game)) else "" for game in games]
    newest = max(years)
    events = [game.split("\n")[0] if year == newest else "" for game, year in zip(games, years, strict=True)]
    chosen = set(sorted(set(events) - {""})[::2])
    rest.write_text("".join(game for game, event in zip(games, events, strict=True) if event not in chosen))
    tests = (chess.pgn.read_game(io.StringIO(g)) for g, event in zip(games, events, strict=True) if event in chosen)
    return [list(game.mainline_moves()) for game in tests if game]


def with_checksum(line: str) -> str:
    return f"{line} {zlib.crc32(line.encode()):08x}\n"


def write_journal(book: Path, journal: Path) -> None:
    """In version 2, since a journal without checksums must be in the order in which its positions were reached."""
    with journal.open("w") as file:
        file.write("tabiya-journal 2\n" + with_checksum("run 1 the bundled book's engine"))
        for key, record in tbk.Book(book).records().items():
            searches = [("all", record["evaluation"])] if record["evaluation"] else []
            for scope, search in searches + [("rest", other) for other in record["alternatives"]]:
                unit = "cp" if "cp" in search else "mate"
                line = f"{scope} {key:016x} {search['best']:04x} {unit} {search[unit]} {search['nodes']}"
                file.write(with_checksum(line))


def searched(book: Path) -> list[int]:
    return [key for key, record in tbk.Book(book).records().items() if record["evaluation"]]


def remake(stockfish: str, recent: Path, old: Path, book: Path, folder: Path) -> Path:
    tabiya("build", recent, "-o", folder / "recent.tbk", "--min-games", "1", "--max-ply", "40")
    tabiya("build", old, "-o", folder / "old.tbk", "--min-games", "1", "--max-ply", "24")
    shutil.copytree(ROOT / "openings", folder / "rows", ignore=shutil.ignore_patterns("training"))
    remade = folder / "book.tbk"
    counts: list[str | Path] = [folder / "recent.tbk", "--old", folder / "old.tbk", "--mode", "sum"]
    tabiya("merge", *counts, "-o", folder / "plain.tbk")
    tabiya(
        "merge", folder / "rows", *counts, "--min-games", "3", "--min-position-games", "2", "-o", folder / "main.tbk"
    )
    tabiya("build", recent, "-o", folder / "early.tbk", "--min-games", "1", "--max-ply", "20")
    tabiya("merge", folder / "main.tbk", folder / "early.tbk", "-o", remade)
    thin_positions.write(remade, folder / "strong.bin")
    tabiya("merge", remade, folder / "strong.bin", "--mode", "sum", "-o", remade)
    write_journal(book, folder / "book.tbk.journal")
    tabiya("grow", remade, "--engine", stockfish, "--positions", "0")
    assert len(searched(remade)) == len(searched(book)), "some searches were left out"
    return remade


def follow(book: Path, games: list[list[chess.Move]]) -> None:
    @functools.cache
    def shares(fen: str) -> dict[str, float]:
        moves = json.loads(tabiya("probe", "--book", book, "--fen", fen, "--json"))["moves"]
        total = sum(move["weight"] for move in moves if move["playable"])
        return {move["uci"]: move["weight"] / total for move in moves if move["playable"]}

    followed, surprises = [], []
    for game in games:
        board, plies = chess.Board(), 0
        for ply, move in enumerate(game):
            if ply >= SURPRISE_PLIES and plies < ply:
                break
            share = shares(board.epd(en_passant="xfen")).get(move.uci(), 0)
            plies += share > 0 and plies == ply
            if ply < SURPRISE_PLIES:
                surprises.append(-math.log2(max(share, 2**-MAX_SURPRISE)))
            board.push(move)
        followed.append(plies)
    print(
        f"{book.name}: followed for {statistics.mean(followed):.1f} plies, with {statistics.mean(surprises):.3f} "
        f"bits of surprise in each of the first {SURPRISE_PLIES}",
        flush=True,
    )


def self_play(stockfish: str, book: Path) -> None:
    boards = [chess.Board() for _ in range(SELF_PLAY_GAMES)]
    with chess.engine.SimpleEngine.popen_uci([TABIYA, "--book", str(book)]) as engine:
        engine.configure({"Seed": 1})
        for board in boards:
            while not board.is_game_over() and (move := book_move(engine, board)):
                board.push(move)
    lopsided = sum(abs(score) > LOPSIDED for score in evaluations(stockfish, boards, NODES))
    print(
        f"self-play leaves the book at ply {statistics.mean(board.ply() for board in boards):.1f}, in "
        f"{len({board.epd() for board in boards})} positions of {len(boards)}; {lopsided} are beyond {LOPSIDED} cp"
    )


def main() -> None:
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    stockfish = sys.argv[1]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        book = Path(sys.argv[4]) if len(sys.argv) == 5 else bundled_book(folder)
        games = hold_out(Path(sys.argv[2]), folder / "rest.pgn")
        print(f"{len(games)} test games")
        follow(remake(stockfish, folder / "rest.pgn", Path(sys.argv[3]), book, folder), games)
        follow(folder / "plain.tbk", games)
        self_play(stockfish, book)


if __name__ == "__main__":
    main()
