"""How well a book's values agree with chessdb.cn's.

usage: python3 -m benches.quality.agreement SCORED.epd [BOOK.tbk]

SCORED.epd has a `cdb eval` for each position, as eco_cdbpv.epd of robertnurnberg/ecotrack does for the named ones.
Scores are White's, cut at 250 cp either way.
"""

import re
import statistics
import sys
import tempfile
from pathlib import Path

import chess.polyglot

import chess
from benches import tbk
from benches.programs import bundled_book

CUT = 250


def cut(score: int, board: chess.Board) -> int:
    return max(-CUT, min(CUT, score if board.turn else -score))


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        book = tbk.Book(sys.argv[2] if len(sys.argv) == 3 else bundled_book(Path(folder)))
    ours, theirs = [], []
    for fen, score in re.findall(r"(?m)^((?:\S+ ){3}[-\w]+).*cdb eval: (-?\d+)", Path(sys.argv[1]).read_text()):
        board = chess.Board(fen)
        moves = (book.find(chess.polyglot.zobrist_hash(board)) or {}).get("moves", {})
        if values := [move["value"]["cp"] for move in moves.values() if "cp" in move.get("value", {})]:
            ours.append(cut(max(values), board))
            theirs.append(cut(int(score), board))
    print(f"{len(ours)} positions: the correlation is {statistics.correlation(ours, theirs):.3f}")


if __name__ == "__main__":
    main()
