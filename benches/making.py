"""`build` beside polyglot, `classify` beside pgn-extract, and how time and memory grow.

usage: python3 benches/making.py GAMES.pgn
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess.polyglot

import chess
from programs import ROOT, TABIYA, find

ECO_FILE = "/usr/share/pgn-extract/eco.pgn"


def run(*command: str | Path, times: int = 5) -> tuple[float, float]:
    """The median seconds and the peak MiB. GNU time measures, since a child of ours starts at our size."""
    seconds, peaks = [], []
    for _ in range(times):
        started = time.perf_counter()
        timed = [find("time"), "-f", "%M", *command]
        ran = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        seconds.append(time.perf_counter() - started)
        peaks.append(int(ran.stderr.split()[-1]) / 1024)
    return statistics.median(seconds), max(peaks)


def entries(path: Path) -> dict[tuple[int, int], int]:
    with chess.polyglot.open_reader(path) as book:
        return {(entry.key, entry.raw_move): entry.weight for entry in book}


def compare(pgn: Path, folder: Path) -> None:
    ours, theirs = folder / "ours.bin", folder / "theirs.bin"
    rules = ["-max-ply", "30", "-min-game", "3"]
    peer, peak = run(find("polyglot"), "make-book", "-pgn", pgn, "-bin", theirs, *rules, times=1)
    print(f"polyglot make-book: {peer:.2f} s, {peak:.0f} MiB")
    for flags in (["--threads", "1"], ["--threads", "2"], ["--memory", "32M"]):
        seconds, peak = run(TABIYA, "build", pgn, "-o", ours, *flags)
        print(f"build {' '.join(flags)}: {seconds:.2f} s, {peer / seconds:.1f} times faster, {peak:.0f} MiB")
    built, made = entries(ours), entries(theirs)
    different = {entry for entry in built.keys() | made.keys() if built.get(entry) != made.get(entry)}
    print(
        f"{len(built)} entries, {len(different)} unlike polyglot's, in {len({key for key, _ in different})} positions"
    )

    peer, _ = run(find("pgn-extract"), "-s", f"-e{ECO_FILE}", pgn, times=1)
    print(f"pgn-extract -e: {peer:.2f} s")
    for threads in "12":
        seconds, _ = run(TABIYA, "classify", pgn, "--threads", threads)
        print(f"classify --threads {threads}: {seconds:.2f} s, {peer / seconds:.1f} times faster")


def random_half(rng: random.Random, color: chess.Color) -> list[str]:
    """Fifteen moves within one side's half of the board, and so almost always legal against any other half."""
    board, moves = chess.Board(), list[str]()
    home = chess.BB_RANK_1 | chess.BB_RANK_2 | chess.BB_RANK_3 | chess.BB_RANK_4
    while len(moves) < 15:
        board.turn = color
        move = rng.choice(list(board.generate_legal_moves(to_mask=home if color else ~home & chess.BB_ALL)))
        if board.piece_type_at(move.from_square) != chess.KING:
            moves.append(board.san(move))
            board.push(move)
    return moves


def grow_games(folder: Path) -> None:
    """Every pairing of a White and a Black half is a new game, with new positions."""
    rng, pgn, book = random.Random(1), folder / "random.pgn", folder / "random.bin"
    for side in (316, 1000):
        whites, blacks = ([random_half(rng, color) for _ in range(side)] for color in chess.COLORS)
        with pgn.open("w") as file:
            for white in whites:
                file.writelines(" ".join(map("{} {}".format, white, black)) + " *\n" for black in blacks)
        seconds, peak = run(TABIYA, "build", pgn, "-o", book, "--memory", "32M", "--min-games", "1", times=1)
        print(f"{side * side} random games, {book.stat().st_size // 16} entries: {seconds:.2f} s, {peak:.0f} MiB")


def grow_library(folder: Path) -> None:
    """Each copy of the bundled rows starts with its own dance of knights."""
    rows = [row for path in (ROOT / "openings").glob("[A-Z][a-z][a-z]*") for row in path.read_text().splitlines()]
    dances = [f"{w}{b}{w[2:]}{w[:2]}{b[2:]}{b[:2]}" for w in ("g1f3", "b1c3", "g1h3") for b in ("g8f6", "b8c6", "g8h6")]
    for copies in (1, 10):
        (folder / "Clo").write_text("".join(f"{dances[n % 9]}{row} {n}\n" for n in range(copies) for row in rows))
        seconds, peak = run(TABIYA, "probe", "--library", folder / "Clo", times=15)
        print(f"a library of {copies * len(rows)} rows loads in {seconds * 1000:.0f} ms, {peak:.0f} MiB")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        compare(Path(sys.argv[1]), Path(folder))
        grow_games(Path(folder))
        grow_library(Path(folder))


if __name__ == "__main__":
    main()
