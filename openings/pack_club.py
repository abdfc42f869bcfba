"""Packs the club players' counts and results. `src/bundled/counts.rs` reads the same fields in the same order.

usage: python3 -m openings.pack_club BOOK.tbk COUNTS.tsv EXPLORER.tsv GAMES.pgn... openings/club.dat

BOOK.tbk is the master book. After a heading, each line of COUNTS.tsv has an EPD, a band and `UCI:count` for each move.
Each line of EXPLORER.tsv has a range of ratings, an EPD, a move in SAN, and White's wins, the draws and Black's wins.
Both are separated by tabs.
"""

import subprocess
import sys
import tempfile
from collections import defaultdict, deque
from enum import IntEnum
from pathlib import Path

import chess.polyglot

import chess
from benches import tbk
from benches.programs import TABIYA
from openings.packing import Token, pack

BANDS = [1100, 1300, 1500, 1700, 1900]
BUCKET_BITS = 16
# A move with fewer games in all the bands together is left to the model. Half as many do, if the book answers it.
MIN_GAMES = 20
# Results come from the games of players within the first of these distances from a band that gives enough of them.
DISTANCES = [200, 400]
ENOUGH_RESULTS = 1000
MIN_RESULTS = 20
EXPLORER = "1400-1999"
EXPLORER_BANDS = [1500, 1700, 1900]

# The games in each band, by position and move.
Counts = dict[str, dict[str, list[int]]]
# The mover's wins, draws and losses, by key and packed move.
Results = tuple[int, int, int]
Sample = dict[tuple[int, int], Results]


class Field(IntEnum):
    SHAPE = 0
    MOVE = 1
    RESULT_BANDS = 2
    GAMES = 3
    DECIDED = 4
    DRAWS = 5


def read_counts(path: Path) -> Counts:
    counts: Counts = defaultdict(lambda: defaultdict(lambda: [0] * len(BANDS)))
    for line in path.read_text().splitlines()[1:]:
        epd, band, moves = line.split("\t")
        for move, games in (entry.split(":") for entry in moves.split()):
            counts[epd][move][BANDS.index(int(band))] = int(games)
    return counts


def read_explorer(path: Path) -> Sample:
    sample = {}
    for ratings, epd, san, white, draws, black in (line.split("\t") for line in path.read_text().splitlines()[1:]):
        if ratings == EXPLORER:
            board = chess.Board(epd)
            wins, losses = (white, black) if board.turn else (black, white)
            move = tbk.packed(board, board.parse_san(san))
            sample[chess.polyglot.zobrist_hash(board), move] = (int(wins), int(draws), int(losses))
    return sample


def count_games(paths: list[str], band: int, distance: int) -> Sample:
    with tempfile.TemporaryDirectory() as folder:
        ratings = ["--min-elo", str(band - distance), "--max-elo", str(band + distance)]
        command = [TABIYA, "build", *paths, *ratings, "--min-games", str(MIN_RESULTS), "-o", f"{folder}/games.tbk"]
        subprocess.run(command, check=True, capture_output=True)
        records = tbk.Book(f"{folder}/games.tbk").records()
    return {(key, move): facts["results"] for key in records for move, facts in records[key]["moves"].items()}


def results_of(samples: list[Sample], key: int, move: int, games: int) -> Results | None:
    """A sample with more games than the move has is scaled down to them."""
    found = [sample[key, move] for sample in samples if (key, move) in sample]
    results = max(found, key=lambda results: min(sum(results), games, ENOUGH_RESULTS), default=(0, 0, 0))
    size = min(sum(results), games)
    if size < MIN_RESULTS:
        return None
    wins, not_lost = (round(part * size / sum(results)) for part in (results[0], results[0] + results[1]))
    return wins, not_lost - wins, size - not_lost


def record_tokens(
    board: chess.Board, moves: dict[str, list[int]], listed: list[str], samples: list[list[Sample]]
) -> list[Token]:
    key = chess.polyglot.zobrist_hash(board)
    bands = [band for band in range(len(BANDS)) if any(games[band] for games in moves.values())]
    tokens = [Token(Field.SHAPE, (len(listed), bits(bands)))]
    for band in bands:
        tokens.append(Token(Field.GAMES, (sum(games[band] for uci, games in moves.items() if uci not in listed),)))
    for move, games in sorted((tbk.packed(board, board.parse_uci(uci)), moves[uci]) for uci in listed):
        results = {band: found for band in bands if (found := results_of(samples[band], key, move, games[band]))}
        tokens += [Token(Field.MOVE, (move,)), Token(Field.RESULT_BANDS, (bits(list(results)),))]
        for band in bands:
            tokens.append(Token(Field.GAMES, (games[band],)))
            if band in results:
                wins, draws, losses = results[band]
                tokens += [Token(Field.DECIDED, (wins,)), Token(Field.DRAWS, (draws,)), Token(Field.DECIDED, (losses,))]
    return tokens


def bits(bands: list[int]) -> int:
    return sum(1 << band for band in bands)


def after(board: chess.Board, uci: str) -> chess.Board:
    board = board.copy(stack=False)
    board.push_uci(uci)
    return board


def is_listed(board: chess.Board, uci: str, games: int, book: tbk.Book) -> bool:
    if games >= MIN_GAMES or 2 * games < MIN_GAMES:
        return games >= MIN_GAMES
    answers = book.find(chess.polyglot.zobrist_hash(after(board, uci)))
    return bool(answers and answers["evaluation"])


def records(counts: Counts, samples: list[list[Sample]], book: tbk.Book) -> dict[int, list[Token]]:
    """Only a walk from the start can list a packed table, so it has the positions that its own moves lead to."""
    found = {}
    waiting = deque([chess.Board()])
    while waiting:
        board = waiting.popleft()
        moves = counts.pop(board.epd(), {})
        listed = [uci for uci, games in moves.items() if is_listed(board, uci, sum(games), book)]
        if listed:
            found[chess.polyglot.zobrist_hash(board)] = record_tokens(board, moves, listed, samples)
        waiting.extend(after(board, uci) for uci in listed)
    return found


def main() -> None:
    if len(sys.argv) < 6:
        sys.exit(__doc__)
    book, counts, explorer, *games, output = sys.argv[1:]
    samples = [[count_games(games, band, distance) for distance in DISTANCES] for band in BANDS]
    blitz = read_explorer(Path(explorer))
    for band in EXPLORER_BANDS:
        samples[BANDS.index(band)].insert(1, blitz)
    packed = records(read_counts(Path(counts)), samples, tbk.Book(book))
    size = Path(output).write_bytes(pack(packed, BUCKET_BITS, []))
    print(f"{len(packed)} positions in {size} bytes")


if __name__ == "__main__":
    main()
