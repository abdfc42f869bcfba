"""The jobs that look at a whole book, beside `build` of the same games.

usage: python3 -m benches.speed.whole GAMES.pgn OTHER_GAMES.pgn

The books keep every move to ply 24. Times are CPU time, over all threads. `diff` is set against both of its books,
which should be of one size.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benches.programs import TABIYA, Cost, cost

ROUNDS = 3
BUILD = "build {} --min-games 1 --max-ply 24 -o {}"
JOBS = [
    BUILD.format("a.pgn", "out.tbk"),
    "check a.tbk",
    "diff a.tbk b.tbk",
    "grow grown.tbk --evals library",
    "merge a.tbk library --mode sum -o out.tbk",
    "export --book a.tbk -o out.abk",
]


def run(job: str) -> Cost:
    shutil.copy("a.tbk", "grown.tbk")
    Path("out.tbk").unlink(missing_ok=True)
    # `diff` ends with 1 where the books differ.
    return cost([TABIYA, *job.split()], statuses=(0, 1))


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    inputs = [Path(name).resolve() for name in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, games in zip("ab", inputs, strict=True):
            Path(f"{name}.pgn").symlink_to(games)
            cost([TABIYA, *BUILD.format(f"{name}.pgn", f"{name}.tbk").split()])
        described = subprocess.run([TABIYA, "check", "a.tbk"], capture_output=True, text=True, check=True).stdout
        positions = int(re.findall(r"(\d+) positions", described)[0])
        rounds = [{job: run(job) for job in JOBS} for _ in range(ROUNDS)]
    print(f"{positions} positions")
    for job in JOBS:
        seconds = statistics.median(costs[job].cpu_seconds for costs in rounds)
        books = 2 if job.startswith("diff") else 1
        ratio = statistics.median(costs[job].cpu_seconds / costs[JOBS[0]].cpu_seconds for costs in rounds) / books
        size = max(costs[job].mebibytes for costs in rounds) * 2**20 / positions / books
        print(f"{job}: {seconds:.2f} s, {ratio:.1f} times build; {size:.0f} bytes a position")


if __name__ == "__main__":
    main()
