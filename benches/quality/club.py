"""How well the club book knows what players of a rating play, compared with the master book.

usage: python3 -m benches.quality.club LICHESS.pgn

A game counts for a rating if its players' mean is within 100 points of it.
"""

import functools
import json
import math
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import chess
from benches.inputs import main_line_words, split_games
from benches.programs import TABIYA

RATINGS = [1100, 1500, 1900]
GAMES = 2000
SURPRISE_PLIES = 8
MAX_SURPRISE = 8


@functools.cache
def shares(book: str, epd: str) -> dict[str, float]:
    probed = subprocess.run([TABIYA, "probe", "--book", book, "--fen", epd, "--json"], check=True, capture_output=True)
    moves = [move for move in json.loads(probed.stdout)["moves"] if move["playable"]]
    total = sum(move["weight"] for move in moves)
    return {move["uci"]: move["weight"] / total for move in moves}


def follow(book: str, games: list[list[str]]) -> tuple[float, float]:
    """The mean plies before a game's first move outside the book, and the mean bits of surprise."""
    followed, surprises = [], []
    for game in games:
        board, plies = chess.Board(), 0
        for ply, word in enumerate(game):
            if ply >= SURPRISE_PLIES and plies < ply:
                break
            share = shares(book, board.epd(en_passant="xfen")).get(board.push_san(word).uci(), 0)
            plies += share > 0 and plies == ply
            if ply < SURPRISE_PLIES:
                surprises.append(-math.log2(max(share, 2**-MAX_SURPRISE)))
        followed.append(plies)
    return statistics.mean(followed), statistics.mean(surprises)


def answered(book: str, game: list[str]) -> int:
    """The plies before the first position in which the book has no move."""
    board = chess.Board()
    for word in game:
        if not shares(book, board.epd(en_passant="xfen")):
            break
        board.push_san(word)
    return board.ply()


def mean_rating(game: str) -> float:
    ratings = [int(rating) for rating in re.findall(r'\[(?:White|Black)Elo "(\d+)"', game)]
    return statistics.mean(ratings) if len(ratings) == 2 else 0


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    everything = split_games(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        for rating in RATINGS:
            games = [main_line_words(game) for game in everything if abs(mean_rating(game) - rating) <= 100][:GAMES]
            # A file opens faster than the club book, for so many short runs.
            club = f"{folder}/{rating}.tbk"
            subprocess.run([TABIYA, "export", "--book", f"club:{rating}", "-o", club], check=True, capture_output=True)
            for name, book in [(f"club:{rating}", club), ("masters", "library")]:
                plies, bits = follow(book, games)
                known = statistics.mean(answered(book, game) for game in games)
                figures = f"followed for {plies:.2f} plies, {bits:.2f} bits, a move for {known:.2f} plies"
                print(f"{len(games)} games at {rating}, {name}: {figures}", flush=True)


if __name__ == "__main__":
    main()
