"""`grow --evals` beside `zstd -dc`, and a suite of millions beside `check`.

usage: python3 -m benches.speed.evaluations [DUMP_LINES [SUITE_SIZE]]

Neither input is real. The dump has lichess's format and length of line, with the bundled book's positions among others,
and made-up scores. The suite's book is of random games, and seven in ten of its made-up scores are in the window.
"""

import itertools
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import chess
from benches.inputs import write_random_games
from benches.programs import TABIYA, Command, bundled_book, cost, find

HALVES = 700
BOOK_PLIES = "1..60"
MADE_UP_LINES = 50_000
MOST = 100_000_000


def positions(book: Path, plies: str, epd: Path) -> Iterator[str]:
    """All of a book's, as four fields."""
    command: Command = [TABIYA, "suite", "--book", book, "--plies", plies, "--count", str(MOST), "-o", epd]
    cost(command, statuses=(1,))
    with epd.open() as rows:
        yield from (row.partition(" hmvc")[0] for row in rows)


def made_up_line(rng: random.Random) -> str:
    return " ".join(rng.choice(chess.SQUARE_NAMES[8:56]) + rng.choice(chess.SQUARE_NAMES[16:48]) for _ in range(9))


def dump_line(fen: str, first_moves: list[str], lines: list[str], rng: random.Random) -> str:
    """Three analyses, of one, three and five moves."""
    evals = []
    for count, depth in [(1, 40), (3, 30), (5, 22)]:
        pvs = (
            f'{{"cp":{rng.getrandbits(7)},"line":"{move} {lines[rng.getrandbits(32) % len(lines)]}"}}'
            for move in first_moves[:count]
        )
        evals.append(f'{{"pvs":[{",".join(pvs)}],"knodes":{1000 + rng.getrandbits(17)},"depth":{depth}}}')
    return f'{{"fen":"{fen}","evals":[{",".join(evals)}]}}\n'


def write_dump(dump: Path, own: list[str], others: Iterator[str], count: int) -> None:
    rng = random.Random(1)
    lines = [made_up_line(rng) for _ in range(MADE_UP_LINES)]
    step = max(1, count // len(own))
    with subprocess.Popen([find("zstd"), "-qf", "-o", dump], stdin=subprocess.PIPE, text=True) as packer:
        assert packer.stdin
        for number in range(count):
            if number % step == 0 and own:
                fen = own.pop()
                moves = [move.uci() for move in itertools.islice(chess.Board(fen).legal_moves, 5)]
            else:
                fen, moves = next(others), ["a2a3", "b2b3", "c2c3", "g2g3", "h2h3"]
            packer.stdin.write(dump_line(fen, moves, lines, rng))


def time_dump(folder: Path, others: list[str], count: int) -> None:
    book, dump = bundled_book(folder), folder / "dump.jsonl.zst"
    own = list(positions(book, BOOK_PLIES, folder / "own.epd"))
    known = len(own)
    write_dump(dump, own, itertools.cycle(others), count)
    unpack = cost([find("zstd"), "-dc", dump])
    take = cost([TABIYA, "grow", book, "--evals", dump])
    print(f"{count} lines, {known} of them the book's, in {dump.stat().st_size >> 20} MiB")
    print(f"zstd -dc: {unpack}; grow --evals: {take}; ratio {take.seconds / unpack.seconds:.1f}", flush=True)


def time_suite(folder: Path, book: Path, fens: list[str], count: int) -> None:
    rng = random.Random(1)
    with (folder / "scored.epd").open("w") as file:
        file.writelines(f"{fen} ce {rng.randint(70, 140) * (1 if ' w ' in fen else -1)}; acd 30;\n" for fen in fens)
    print(f"grow --evals of {len(fens)} scored positions: {cost([TABIYA, 'grow', book, '--evals', file.name])}")
    check = cost([TABIYA, "check", book])
    recipe = ["--plies", "6..16", "--eval=80..130", "--count", str(count)]
    suite = cost([TABIYA, "suite", "--book", book, *recipe, "-o", folder / "suite.epd"])
    print(f"check: {check}; a suite of {count}: {suite}; ratio {suite.seconds / check.seconds:.1f}")


def main() -> None:
    dump_lines = int(sys.argv[1]) if len(sys.argv) > 1 else 5_000_000
    suite_size = int(sys.argv[2]) if len(sys.argv) > 2 else 2_600_000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        book = folder / "random.tbk"
        write_random_games(folder / "random.pgn", HALVES)
        cost([TABIYA, "build", folder / "random.pgn", "--min-games", "1", "--max-ply", "16", "-o", book])
        fens = list(positions(book, "9..16", folder / "random.epd"))
        if dump_lines:
            time_dump(folder, fens, dump_lines)
        if suite_size:
            time_suite(folder, book, fens, suite_size)


if __name__ == "__main__":
    main()
