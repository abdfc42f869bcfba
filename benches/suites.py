"""How long `suite` takes, and how well its windows hold at three times the nodes.

usage: python3 benches/suites.py [FOLDER]

The suites are left in FOLDER, if one is given.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess
from programs import TABIYA, evaluations, find

MARGIN = 25


def make(output: Path, *flags: str) -> tuple[list[chess.Board], float]:
    started = time.perf_counter()
    subprocess.run([TABIYA, "suite", *flags, "-o", output], check=True, stderr=subprocess.DEVNULL)
    seconds = time.perf_counter() - started
    return [chess.Board.from_epd(line)[0] for line in output.read_text().splitlines()], seconds


def main(folder: Path) -> None:
    stockfish = find("stockfish")
    boards, seconds = make(folder / "plain.epd", "--count", "2000", "--plies", "12")
    print(f"no engine: {len({board.epd() for board in boards})} distinct positions in {seconds:.2f} s")
    for name, flags, low, high, nodes in [
        ("balanced", "--count 500 --plies 8 --opening Sicilian", -50, 50, 50_000),
        ("unbalanced", "--count 100 --plies 12", 80, 130, 100_000),
    ]:
        engine = ["--engine", stockfish, f"--eval={low}..{high}", "--nodes", str(nodes)]
        boards, seconds = make(folder / f"{name}.epd", *flags.split(), *engine)
        held = sum(low - MARGIN <= score <= high + MARGIN for score in evaluations(stockfish, boards, 3 * nodes))
        distinct = len({board.epd() for board in boards})
        print(f"{name}: {distinct} distinct positions in {seconds:.0f} s; {held / len(boards):.1%} within {MARGIN} cp")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
