"""How well the club book predicts what people of a rating play, and how like theirs its own games are.

usage: python3 -m benches.quality.club STOCKFISH GAMES.pgn

The book must not have been made from these games. A king move is needless if it gives up castling, and is no capture
and no answer to a check.
"""

import math
import re
import statistics
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import chess.engine

import chess
from benches.inputs import main_line_words, rated_games
from benches.programs import TABIYA, book_move, evaluations

RATINGS = [1100, 1500, 1900]
GAMES = 1000
PLIES = 24
MAX_SURPRISE = 8
# The engine judges so many games of each kind.
JUDGED_GAMES = 100
NODES = 10_000
MAX_LOSS = 300

Game = list[chess.Move]


def moves_of(text: str) -> Game:
    board = chess.Board()
    return [board.push_san(word) for word in main_line_words(text)[:PLIES]]


def predictions(rating: int, games: list[Game]) -> list[dict[str, float]]:
    """The book's shares before each move of the games, the favourite first, as `debug on` lists them."""
    lines = (" ".join(map(chess.Move.uci, game[:ply])) for game in games for ply in range(len(game)))
    script = "debug on\n" + "".join(f"position startpos moves {line}\ngo depth 1\n" for line in lines)
    said = subprocess.run(
        [TABIYA, "--book", f"club:{rating}"], input=script, capture_output=True, text=True, check=True
    )
    tables = (
        re.findall(r"(?m)^info string \S+ +(\w{4,5}) .*?([\d.]+)% ", part) for part in said.stdout.split("bestmove")
    )
    return [{move: float(share) / 100 for move, share in table} for table in tables][:-1]


def predict(rating: int, games: list[Game]) -> str:
    played = [(ply, move.uci()) for game in games for ply, move in enumerate(game, 1)]
    bits: dict[int, list[float]] = {ply: [] for ply in range(1, PLIES + 1)}
    hits = []
    for (ply, move), shares in zip(played, predictions(rating, games), strict=True):
        bits[ply].append(-math.log2(max(shares.get(move, 0), 2**-MAX_SURPRISE)))
        if 7 <= ply <= 16:
            hits.append(next(iter(shares), None) == move)
    early, late = (statistics.mean(x for ply in plies for x in bits[ply]) for plies in [range(1, 9), range(9, 25)])
    return f"{early:.2f} | {late:.2f} | {statistics.mean(hits):.1%}"


def self_play(rating: int) -> list[Game]:
    boards = [chess.Board() for _ in range(GAMES)]
    with chess.engine.SimpleEngine.popen_uci([TABIYA, "--book", f"club:{rating}"]) as engine:
        engine.configure({"Seed": 1})
        for board in boards:
            while board.ply() < PLIES and not board.is_game_over() and (move := book_move(engine, board)):
                board.push(move)
    return [board.move_stack for board in boards]


def needless_king_moves(games: list[Game]) -> float:
    """The share of the sides that make one."""
    count = 0
    for game in games:
        board = chess.Board()
        for move in game:
            is_quiet = not (board.is_castling(move) or board.is_capture(move) or board.is_check())
            count += is_quiet and move.from_square == board.king(board.turn) and board.has_castling_rights(board.turn)
            board.push(move)
    return count / (2 * len(games))


def loss_a_move(stockfish: str, games: list[Game]) -> float:
    lines = []
    for game in games[:JUDGED_GAMES]:
        boards = [chess.Board()]
        for move in game:
            boards.append(boards[-1].copy(stack=False))
            boards[-1].push(move)
        lines.append([board for board in boards if not board.is_game_over()])
    scores = iter(evaluations(stockfish, [board for boards in lines for board in boards], NODES))
    losses = []
    for boards in lines:
        for (board, before), (_, after) in pairwise([(board, next(scores)) for board in boards]):
            losses.append(max(0, min(MAX_LOSS, before - after if board.turn else after - before)))
    return statistics.mean(losses)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print("| Rating | Games | Bits, plies 1-8 | 9-24 | Favourite, 7-16 | King moves | People's | Loss | People's |")
    for rating in RATINGS:
        people = [moves_of(game) for game in rated_games(Path(sys.argv[2]), rating)[:GAMES]]
        kinds = [self_play(rating), people]
        kings = " | ".join(f"{needless_king_moves(games):.1%}" for games in kinds)
        losses = " | ".join(f"{loss_a_move(sys.argv[1], games):.0f}" for games in kinds)
        print(f"| {rating} | {len(people)} | {predict(rating, people)} | {kings} | {losses} |", flush=True)


if __name__ == "__main__":
    main()
