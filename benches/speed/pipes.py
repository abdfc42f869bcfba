"""A book move's round trip through pipes from Python, beside polyglot's with the same book.

usage: python3 -m benches.speed.pipes
"""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benches.programs import TABIYA, Command, find

REQUEST = b"position startpos moves e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3 a7a6\ngo wtime 60000 btime 60000\n"
TURNS = 100
TRIPS_A_TURN = 50


def ask(engine: "subprocess.Popen[bytes]", request: bytes, answer: bytes) -> float:
    """The seconds until a line starts with the answer."""
    assert engine.stdin and engine.stdout
    started = time.perf_counter()
    engine.stdin.write(request)
    engine.stdin.flush()
    while not (line := engine.stdout.readline()).startswith(answer):
        if not line:
            raise EOFError(f"{engine.args!r} ended")
    return time.perf_counter() - started


def compare(folder: Path, *selection: str) -> None:
    book = folder / "book.bin"
    subprocess.run([TABIYA, "export", *selection, "-o", book], check=True, capture_output=True)
    print(f"a .bin of {book.stat().st_size / 2**20:.1f} MiB")
    settings = folder / "polyglot.ini"
    settings.write_text(f"[PolyGlot]\nEngineCommand={find('stockfish')}\nBook=true\nBookFile={book}\n[Engine]\n")
    commands: dict[str, Command] = {
        "polyglot": [find("polyglot"), settings],
        "Tabiya, the same .bin": [TABIYA, "--book", book],
        "Tabiya, the bundled book": [TABIYA],
    }
    pipe = subprocess.PIPE
    engines = {name: subprocess.Popen(command, stdin=pipe, stdout=pipe) for name, command in commands.items()}
    trips: dict[str, list[float]] = {name: [] for name in engines}
    for engine in engines.values():
        ask(engine, b"uci\n", b"uciok")
        ask(engine, b"isready\n", b"readyok")
    for _ in range(TURNS):
        for name, engine in engines.items():
            trips[name].extend(ask(engine, REQUEST, b"bestmove") for _ in range(TRIPS_A_TURN))
    for name, engine in engines.items():
        engine.communicate(b"quit\n")
        median = statistics.median(trips[name])
        print(f"  {name}: {1e6 * median:.0f} µs, {median / statistics.median(trips['polyglot']):.2f} of polyglot's")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        # One is small enough to be held in memory, and the other is searched on disk.
        compare(Path(scratch), "--opening", "Sicilian")
        compare(Path(scratch))
