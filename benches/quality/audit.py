"""How far the scores that the explorer shows are from a fresh search, in the positions that real games reach.

usage: python3 -m benches.quality.audit STOCKFISH GAMES.pgn [--rating ELO] [--moves N] [--book FILE] [--settle OUT.epd]

Each game gives one position of the book, and each position one of its counted moves, all equally likely. With a rating,
the games are of players near it and the explorer is the club book's. OUT.epd gets the fresh searches that differ, for
`grow --evals`.
"""

import argparse
import math
import random
import statistics
from pathlib import Path

import chess.engine

import chess
from benches.inputs import main_line_words, rated_games, split_games
from benches.programs import TABIYA, evaluations

NODES = 400_000
CAP = 300
PAWN = 100
DIFFERENT = 50


def counted_moves(engine: chess.engine.SimpleEngine, board: chess.Board) -> dict[chess.Move, int]:
    """With their scores for White. A book move gives its games as its nodes."""
    lines = engine.analyse(board, chess.engine.Limit(depth=1), multipv=40)
    counted = (line for line in lines if line.get("nodes") and "time" not in line)
    return {line["pv"][0]: line["score"].white().score(mate_score=100_000) for line in counted}


def draw(engine: chess.engine.SimpleEngine, game: str, rng: random.Random) -> tuple[chess.Board, int]:
    """A position after a counted move, and that move's score."""
    board = chess.Board()
    known = []
    for word in main_line_words(game):
        if not (moves := counted_moves(engine, board)):
            break
        known.append((board.copy(), moves))
        board.push_san(word)
    board, moves = rng.choice(known)
    move = rng.choice(list(moves))
    board.push(move)
    return board, moves[move]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("stockfish")
    parser.add_argument("games", type=Path)
    parser.add_argument("--rating", type=int)
    parser.add_argument("--moves", type=int, default=500)
    parser.add_argument("--book", default="library")
    parser.add_argument("--settle", type=Path)
    options = parser.parse_args()
    rng = random.Random(1)
    games = rated_games(options.games, options.rating) if options.rating else split_games(options.games)
    books = [f"club:{options.rating}", options.book] if options.rating else [options.book]
    with chess.engine.SimpleEngine.popen_uci(
        [TABIYA, *(word for book in books for word in ["--book", book])]
    ) as engine:
        drawn = [draw(engine, game, rng) for game in rng.sample(games, options.moves) if "[FEN " not in game]
    drawn = [(board, shown) for board, shown in drawn if not board.is_game_over()]
    fresh = evaluations(options.stockfish, [board for board, _ in drawn], NODES)
    gaps = [abs(capped(shown) - capped(score)) for (_, shown), score in zip(drawn, fresh, strict=True)]
    far = sum(gap > PAWN for gap in gaps)
    error = math.sqrt(statistics.mean(gap**2 for gap in gaps))
    print(f"{len(gaps)} moves: {far} ({far / len(gaps):.1%}) are over a pawn off, and the error is {error:.0f} cp")
    if options.settle:
        with options.settle.open("w") as out:
            for (board, _), score, gap in zip(drawn, fresh, gaps, strict=True):
                if gap > DIFFERENT:
                    out.write(f"{board.epd()} ce {score if board.turn else -score}; acn {NODES};\n")


def capped(score: int) -> int:
    return max(-CAP, min(CAP, score))


if __name__ == "__main__":
    main()
