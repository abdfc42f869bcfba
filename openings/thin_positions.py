"""Writes strong club players' moves in a master book's thin positions as a Polyglot book, for `merge --mode sum`.

usage: python3 -m openings.thin_positions MASTERS.tbk OUT.bin
"""

import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from benches import tbk
from benches.programs import TABIYA

# With fewer games, a position's rarer moves are there by chance, and its main one may be missing.
THIN = 50
# What the club players' moves count as in such a position, all together.
CLUB_GAMES = 10


def games(facts: tbk.Facts) -> int:
    return int(sum(facts.get("results", ())) + facts.get("unfinished", 0))


def write(masters: Path, output: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([TABIYA, "export", "--book", "club:1900", "-o", f"{folder}/club.tbk"], check=True)
        club = tbk.Book(f"{folder}/club.tbk").records()
    book = tbk.Book(masters)
    entries = []
    for key, record in sorted(club.items()):
        known = (book.find(key) or {}).get("moves", {}).values()
        # Where no master and no named line has come, the engine's answer stays the only one.
        if any(games(facts) or "rows" in facts for facts in known) and sum(map(games, known)) < THIN:
            total = sum(map(games, record["moves"].values()))
            weights = {move: round(CLUB_GAMES * games(facts) / total) for move, facts in record["moves"].items()}
            entries += [struct.pack(">QHHI", key, move, weight, 0) for move, weight in weights.items() if weight]
    output.write_bytes(b"".join(entries))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    write(Path(sys.argv[1]), Path(sys.argv[2]))
