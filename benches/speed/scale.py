"""Each command at one size and at ten times that.

usage: python3 -m benches.speed.scale GAMES.pgn [WORD]

GAMES.pgn needs 100,000 games. With WORD, only the jobs that have it in their names are measured.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benches.inputs import split_games, write_long_line, write_match, write_random_games
from benches.programs import TABIYA, Cost, cost, find

GAMES = 10_000
CHAPTERS = 1000
ROWS = 5000
PLIES = 4000
# Random games pair every White half with every Black one.
HALVES = {1: 316, 10: 1000}


@dataclass
class Job:
    name: str
    arguments: str
    # `diff` ends with 1 where the books differ.
    status: int = 0


JOBS = [
    Job("build .tbk", "build games.pgn --min-games 1 -o out.tbk"),
    Job("build .abk", "build games.pgn --min-games 1 -o out.abk"),
    Job("build --player", "build games.pgn --player Kasparov --min-games 1 -o out.tbk"),
    Job("build, spilling", "build random.pgn --min-games 1 --memory 32M -o out.bin"),
    Job("merge", "merge games.tbk shallow.tbk --mode sum -o out.tbk"),
    Job("merge .abk to .bin", "merge games.abk -o out.bin"),
    Job("check .tbk", "check games.tbk"),
    Job("check .abk", "check games.abk"),
    Job("diff", "diff games.tbk shallow.tbk", status=1),
    Job("edit", "edit edited.tbk --moves e4 --set c5=7"),
    Job("export .pgn", "export --book games.tbk -o out.pgn"),
    Job("export .abk", "export --book games.tbk -o out.abk"),
    Job("export of one line", "export --book line.tbk -o out.pgn"),
    Job("grow", f"grow grown.tbk --engine {find('stockfish')} --positions 10 --nodes 1000"),
    Job("probe .tbk", "probe --book games.tbk"),
    Job("probe .abk", "probe --book games.abk"),
    Job("probe .pgn", "probe --book repertoire.pgn"),
    Job("probe --experience", "probe --experience games.pgn"),
    Job("gaps", "gaps repertoire.pgn --color black"),
    Job("review", "review repertoire.pgn games.pgn --color black"),
    Job("drill", "drill repertoire.pgn --color black"),
    Job("report", "report match.pgn"),
    Job("library: list", "list B90 --library rows"),
    Job("library: start", "probe --library rows"),
    Job("library: add", "add Mine --moves e4 --library rows"),
    Job("library: rename", "rename Mine Ours --library rows"),
    Job("library: remove", "remove Ours --library rows"),
]


def tabiya(arguments: str, status: int = 0) -> Cost:
    return cost([TABIYA, *arguments.split()], statuses=(status,))


def write_inputs(games: list[str], scale: int, is_needed: Callable[[str], bool]) -> None:
    Path("games.pgn").write_text("".join(games[: GAMES * scale]))
    tabiya("build games.pgn --min-games 1 -o games.tbk")
    tabiya("build games.pgn --min-games 1 --max-ply 20 -o shallow.tbk")
    for copy in ("edited.tbk", "grown.tbk"):
        shutil.copy("games.tbk", copy)
    Path("repertoire.pgn").write_text("".join(games[: CHAPTERS * scale]))
    write_match(Path("match.pgn"), games[: GAMES * scale // 2])
    if is_needed("games.abk"):
        tabiya("build games.pgn --min-games 1 -o games.abk")
    if is_needed("random.pgn"):
        write_random_games(Path("random.pgn"), HALVES[scale])
    if is_needed("line.tbk"):
        write_long_line(Path("line.pgn"), PLIES * scale)
        tabiya(f"build line.pgn --min-games 1 --max-ply {PLIES * scale} -o line.tbk")
    if is_needed("rows"):
        Path("rows.pgn").write_text("".join(games[: ROWS * scale]))
        tabiya("import rows.pgn --library rows")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    games = split_games(Path(sys.argv[1]))
    jobs = [job for job in JOBS if "".join(sys.argv[2:]) in job.name]
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        for scale, folder in [(1, small), (10, large)]:
            os.chdir(folder)
            write_inputs(games, scale, lambda file: any(file in job.arguments.split() for job in jobs))
        for job in jobs:
            costs = []
            for folder in (small, large):
                os.chdir(folder)
                costs.append(tabiya(job.arguments, job.status))
            print(f"{job.name}: {costs[0]}; {costs[1]}; {costs[1].seconds / costs[0].seconds:.1f} times", flush=True)


if __name__ == "__main__":
    main()
