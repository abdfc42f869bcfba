"""The programs that the benchmarks run, and what a run costs."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import chess.engine

import chess

Command = list[str | Path]

ROOT = Path(__file__).resolve().parent.parent
TABIYA = os.environ.get("TABIYA", str(ROOT / "target" / "release" / "tabiya"))

# The user's own lines must not change a figure.
os.environ["TABIYA_HOME"] = str(ROOT / "target" / "no-lines")


def find(program: str) -> str:
    """Debian keeps chess programs in /usr/games."""
    path = shutil.which(program) or shutil.which(program, path="/usr/games")
    return path or sys.exit(f"{program} is not installed")


def bundled_book(folder: Path) -> Path:
    """As a .tbk in that folder."""
    subprocess.run([TABIYA, "export", "-o", folder / "bundled.tbk"], check=True, capture_output=True)
    return folder / "bundled.tbk"


def book_move(engine: chess.engine.SimpleEngine, board: chess.Board, game: object = None) -> chess.Move | None:
    """Another `game` than the last sends `ucinewgame`."""
    result = engine.play(board, chess.engine.Limit(depth=1), info=chess.engine.INFO_BASIC, game=game)
    return result.move if result.info.get("string", "").startswith(("book: ", "book move")) else None


def evaluations(engine_path: str, boards: list[chess.Board], nodes: int) -> list[int]:
    """Each position's last exact score, in centipawns from White's side, from a fresh search."""

    def evaluate(part: list[chess.Board]) -> list[int]:
        scores = []
        with chess.engine.SimpleEngine.popen_uci(engine_path) as engine:
            for board in part:
                with engine.analysis(board, chess.engine.Limit(nodes=nodes), game=object()) as search:
                    exact = [i["score"] for i in search if "score" in i and not {"lowerbound", "upperbound"} & set(i)]
                scores.append(exact[-1].white().score(mate_score=100_000))
        return scores

    size = -(-len(boards) // (os.cpu_count() or 1))
    with ThreadPoolExecutor() as pool:
        parts = pool.map(evaluate, [boards[start : start + size] for start in range(0, len(boards), size)])
    return [score for part in parts for score in part]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


def cost(command: Command, statuses: tuple[int, ...] = (0,)) -> Cost:
    """GNU time measures the peak, since a child of ours starts at our size."""
    started = time.perf_counter()
    timed = [find("time"), "-f", "%U %S %M", *command]
    ran = subprocess.run(
        timed, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
    )
    seconds = time.perf_counter() - started
    if ran.returncode not in statuses:
        sys.exit(ran.stderr.decode())
    user, system, kibibytes = map(float, ran.stderr.split()[-3:])
    return Cost(seconds, user + system, kibibytes / 1024)


def race(commands: dict[str, Command], rounds: int) -> dict[str, Cost]:
    """The median time and highest peak of each. They take turns, so that a slow minute is slow for all."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            costs[name].append(cost(command))
    return {
        name: Cost(
            statistics.median(run.seconds for run in runs),
            statistics.median(run.cpu_seconds for run in runs),
            max(run.mebibytes for run in runs),
        )
        for name, runs in costs.items()
    }
