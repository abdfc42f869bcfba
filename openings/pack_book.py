"""Packs a .tbk as the bundled master book. `src/bundled/masters.rs` reads the same fields in the same order.

usage: python3 -m openings.pack_book BOOK.tbk openings/book.dat
"""

import sys
import zlib
from enum import IntEnum
from pathlib import Path

from benches import tbk
from openings.packing import Token, pack

# With the 32 bits that each key keeps, one look-up in about 500 million finds another position's record.
BUCKET_BITS = 16
PACKED_FACTS = {"results", "old", "rows", "weight", "value"}
ABSENT = -1
# Its weights come from thin_positions.py.
CLUB_WEIGHTS = "weights club\n"


class Field(IntEnum):
    SHAPE = 0
    MOVE = 1
    GAMES = 2
    VALUE = 3
    FIRST_SCORE = 4
    SCORE = 5
    SEARCH = 6
    SEARCH_SCORE = 7
    NAME = 8


def nodes_code(nodes: int) -> int:
    """The digits, and in the last four bits the zeros after them."""
    digits = str(nodes).rstrip("0")
    return int(digits) << 4 | len(str(nodes)) - len(digits)


def score_token(field: Field, value: tbk.Facts, expected: int) -> Token:
    return Token(field, (value["mate"], True) if "mate" in value else (value["cp"] - expected, False))


def move_tokens(moves: dict[int, tbk.Facts]) -> list[Token]:
    tokens = []
    last_score = None
    for move, facts in moves.items():
        if unpacked := set(facts) - PACKED_FACTS:
            sys.exit(f"a move has {unpacked}, which the packed book cannot hold")
        value = facts.get("value")
        results = facts.get("results", (ABSENT,) * 3)
        nodes = nodes_code(value["nodes"]) if value else ABSENT
        tokens += [
            Token(Field.MOVE, (move,)),
            Token(Field.GAMES, (*results, facts.get("old", 0))),
            Token(Field.VALUE, (facts.get("rows", ABSENT), facts.get("weight", ABSENT), nodes)),
        ]
        if value:
            tokens.append(score_token(Field.FIRST_SCORE if last_score is None else Field.SCORE, value, last_score or 0))
            last_score = value.get("cp", 0)
    return tokens


def search_tokens(search: tbk.Facts, moves: dict[int, tbk.Facts]) -> list[Token]:
    """Most searches are of a listed move, and differ little from its value."""
    value = moves.get(search["best"], {}).get("value", {})
    place = list(moves).index(search["best"]) if search["best"] in moves else ABSENT
    nodes = ABSENT if search["nodes"] == value.get("nodes") else nodes_code(search["nodes"])
    tokens = [Token(Field.SEARCH, (place, nodes, search["engine number"]))]
    if place == ABSENT:
        tokens.append(Token(Field.MOVE, (search["best"],)))
    return [*tokens, score_token(Field.SEARCH_SCORE, search, value.get("cp", 0))]


def record_tokens(record: tbk.Facts, name_starts: dict[str, int]) -> list[Token]:
    searches = [search for search in [record["evaluation"], *record["alternatives"]] if search]
    name = record["name"]
    shape = (len(record["moves"]), bool(record["evaluation"]), len(record["alternatives"]), name is not None)
    tokens = [Token(Field.SHAPE, shape), *move_tokens(record["moves"])]
    for search in searches:
        tokens += search_tokens(search, record["moves"])
    if name is not None:
        tokens.append(Token(Field.NAME, (name_starts[name], len(name.encode()), record["name is inherited"])))
    return tokens


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    book = tbk.Book(sys.argv[1])
    records = book.records()
    names = bytearray()
    name_starts = {}
    for name in sorted({record["name"] for record in records.values()} - {None}):
        name_starts[name] = len(names)
        names += name.encode()
    notes = book.notes.replace(CLUB_WEIGHTS, "") + CLUB_WEIGHTS
    # A test holds what `export` gives back to this checksum.
    notes += f"records {zlib.crc32(book.record_bytes()):08x}\n"
    tokens = {key: record_tokens(record, name_starts) for key, record in records.items()}
    size = Path(sys.argv[2]).write_bytes(pack(tokens, BUCKET_BITS, [notes.encode(), bytes(names)]))
    print(f"{len(records)} positions, at {size / len(records):.2f} bytes each")


if __name__ == "__main__":
    main()
