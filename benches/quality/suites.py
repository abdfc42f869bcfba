"""How long `suite` takes, how well its windows hold at three times the nodes, and how well EPD is named.

usage: python3 -m benches.quality.suites SUITE.pgn [FOLDER]

SUITE.pgn is anyone's suite with moves. The suites that are made are left in FOLDER, if one is given.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess
from benches.programs import TABIYA, evaluations, find

MARGIN = 25
OPENINGS = ["sicilian", "french", "ruy lopez", "kings indian defense", "english opening"]


def make(output: Path, *flags: str) -> tuple[list[chess.Board], float]:
    started = time.perf_counter()
    subprocess.run([TABIYA, "suite", *flags, "-o", output], check=True, stderr=subprocess.DEVNULL)
    seconds = time.perf_counter() - started
    rows = output.read_text().splitlines() if output.suffix == ".epd" else []
    return [chess.Board.from_epd(row)[0] for row in rows], seconds


def names(suite: str, folder: Path) -> None:
    """Each opening is picked from the suite's lines, and from their last positions alone."""
    make(folder / "drawn.pgn", "--from", suite, "--count", "2000")
    make(folder / "drawn.epd", "--from", str(folder / "drawn.pgn"))
    for opening in OPENINGS:
        true, found = (
            {board.epd() for board in make(folder / "named.epd", "--from", str(folder / name), "--opening", opening)[0]}
            for name in ("drawn.pgn", "drawn.epd")
        )
        right = len(true & found)
        print(f"{opening}: {right / len(true):.0%} of {len(true)} are found, and {right / len(found):.0%} are right")


def main(suite: str, folder: Path) -> None:
    stockfish = find("stockfish")
    boards, seconds = make(folder / "plain.epd", "--count", "2000", "--plies", "12")
    print(f"no engine: {len({board.epd() for board in boards})} distinct positions in {seconds:.2f} s")
    boards, _ = make(folder / "rough.epd", "--count", "30", "--plies", "12", "--eval=90..130")
    scores = evaluations(stockfish, boards, 100_000)
    inside, near = (sum(90 - margin <= score <= 130 + margin for score in scores) for margin in (0, MARGIN))
    print(f"no engine, 90..130: of {len(boards)}, {inside} are inside and {near} within {MARGIN} cp")
    for name, flags, low, high, nodes in [
        ("balanced", "--count 500 --plies 8 --opening Sicilian", -50, 50, 50_000),
        ("unbalanced", "--count 100 --plies 12", 80, 130, 100_000),
    ]:
        engine = ["--engine", stockfish, f"--eval={low}..{high}", "--nodes", str(nodes)]
        boards, seconds = make(folder / f"{name}.epd", *flags.split(), *engine)
        held = sum(low - MARGIN <= score <= high + MARGIN for score in evaluations(stockfish, boards, 3 * nodes))
        distinct = len({board.epd() for board in boards})
        print(f"{name}: {distinct} distinct positions in {seconds:.0f} s; {held / len(boards):.1%} within {MARGIN} cp")
    names(suite, folder)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(sys.argv[2] if len(sys.argv) > 2 else scratch))
