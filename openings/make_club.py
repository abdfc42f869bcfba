"""Writes club.dat, the club book, from counts of moves by rating.

usage: python3 openings/make_club.py COUNTS.tsv openings/club.dat

After a heading, each line of COUNTS.tsv has an EPD, a band and `UCI:count` for each move, between tabs.

club.dat is the line `tabiya-club 1`, the length of the moves, the moves, and the games. Apart, the two pack better.
The positions come breadth first from the start, each as its number of moves and their Polyglot codes (2 bytes,
big-endian). A code's top bit is set where the move is the first to lead to one of the file's positions. The games are
those of each move in each band. Numbers are LEB128.
"""

import struct
import sys
from collections import defaultdict, deque
from pathlib import Path

import chess

BANDS = [1100, 1300, 1500, 1700, 1900]
# For a move, over all bands. It keeps the package under the size that crates.io allows.
MIN_GAMES = 10
LEADS_ON = 1 << 15

Counts = dict[str, list[int]]


def read(path: Path) -> dict[str, Counts]:
    positions: dict[str, Counts] = defaultdict(lambda: defaultdict(lambda: [0] * len(BANDS)))
    for line in path.read_text().splitlines()[1:]:
        epd, band, moves = line.split("\t")
        for move, games in (entry.split(":") for entry in moves.split()):
            positions[epd][move][BANDS.index(int(band))] = int(games)
    return positions


def leb128(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + leb128(number >> 7)


def polyglot_code(board: chess.Board, uci: str) -> int:
    move = board.parse_uci(uci)
    to_square = move.to_square
    if board.is_castling(move):
        to_square = chess.square(7 if board.is_kingside_castling(move) else 0, chess.square_rank(to_square))
    return ((move.promotion or 1) - 1) << 12 | move.from_square << 6 | to_square


def pack(positions: dict[str, Counts]) -> bytes:
    """Takes out the positions that it writes."""
    packed, games_played = bytearray(), bytearray()
    waiting = deque([(chess.Board(), positions.pop(chess.Board().epd()))])
    while waiting:
        board, counts = waiting.popleft()
        moves = sorted(move for move, games in counts.items() if sum(games) >= MIN_GAMES)
        packed += leb128(len(moves))
        for move in moves:
            code = polyglot_code(board, move)
            after = board.copy(stack=False)
            after.push_uci(move)
            if replies := positions.pop(after.epd(), None):
                waiting.append((after, replies))
                code |= LEADS_ON
            packed += struct.pack(">H", code)
            games_played += b"".join(map(leb128, counts[move]))
    return b"tabiya-club 1\n" + leb128(len(packed)) + packed + games_played


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    positions = read(Path(sys.argv[1]))
    total = len(positions)
    Path(sys.argv[2]).write_bytes(pack(positions))
    print(f"{total - len(positions)} of {total} positions")


if __name__ == "__main__":
    main()
