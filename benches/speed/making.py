"""`build` beside polyglot and zstd, `check` and `export` beside `build`, and `classify` beside pgn-extract.

usage: python3 -m benches.speed.making GAMES.pgn
"""

import sys
import tempfile
from pathlib import Path

import chess.polyglot

import chess
from benches.inputs import split_games, write_lichess_archive
from benches.programs import TABIYA, Command, find, race

ECO_FILE = "/usr/share/pgn-extract/eco.pgn"


def compare(commands: dict[str, Command], rounds: int) -> None:
    """The first command is the peer of the others."""
    costs = race(commands, rounds)
    peer, *others = costs
    print(f"{peer}: {costs[peer]}")
    for name in others:
        ratio = costs[name].seconds / costs[peer].seconds
        verdict = f"{1 / ratio:.1f} times faster" if ratio < 1 else f"{ratio:.2f} times as long"
        print(f"  {name}: {costs[name]}; {verdict}", flush=True)


def entries(path: Path) -> dict[tuple[int, int], int]:
    with chess.polyglot.open_reader(path) as book:
        return {(entry.key, entry.raw_move): entry.weight for entry in book}


def beside_polyglot(pgn: Path, folder: Path) -> None:
    ours = folder / "ours.bin"
    theirs = folder / "theirs.bin"
    rules = ["-max-ply", "30", "-min-game", "3"]
    commands: dict[str, Command] = {"polyglot": [find("polyglot"), "make-book", "-pgn", pgn, "-bin", theirs, *rules]}
    for flags in ("--threads 1", "--threads 2", "--memory 32M"):
        commands[f"build {flags}"] = [TABIYA, "build", pgn, "-o", ours, *flags.split()]
    compare(commands, rounds=5)
    built = entries(ours)
    made = entries(theirs)
    unlike = {entry for entry in built.keys() | made.keys() if built.get(entry) != made.get(entry)}
    print(f"{len(built)} entries, {len(unlike)} unlike polyglot's, in {len({key for key, _ in unlike})} positions")


def beside_zstd(pgn: Path, folder: Path) -> None:
    archive = folder / "lichess.pgn.zst"
    write_lichess_archive(archive, split_games(pgn))
    build: Command = [TABIYA, "build", archive, "-o", folder / "lichess.bin"]
    compare({"zstd -dc": [find("zstd"), "-dc", archive], "build": build}, rounds=7)


def beside_build(pgn: Path, folder: Path) -> None:
    book = folder / "large.bin"
    build: Command = [TABIYA, "build", pgn, "--min-games", "1", "--max-ply", "50"]
    commands: dict[str, Command] = {
        "build of a large .bin": [*build, "-o", book],
        "build of the .tbk": [*build, "-o", folder / "large.tbk"],
        "check": [TABIYA, "check", book],
        "export to PGN": [TABIYA, "export", "--book", book, "-o", folder / "large.pgn"],
    }
    compare(commands, rounds=3)


def beside_pgn_extract(pgn: Path) -> None:
    commands: dict[str, Command] = {"pgn-extract -e": [find("pgn-extract"), "-s", f"-e{ECO_FILE}", pgn]}
    for threads in "12":
        commands[f"classify --threads {threads}"] = [TABIYA, "classify", pgn, "--threads", threads]
    compare(commands, rounds=1)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    pgn = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        beside_polyglot(pgn, Path(folder))
        beside_zstd(pgn, Path(folder))
        beside_build(pgn, Path(folder))
    beside_pgn_extract(pgn)


if __name__ == "__main__":
    main()
