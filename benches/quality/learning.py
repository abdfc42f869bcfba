"""What `Experience` gains in matches against a rival who plays a small book and does not learn.

usage: python3 -m benches.quality.learning RIVAL.bin lots|stockfish MATCHES GAMES

A game starts where either book ends. With `stockfish`, that engine plays it out for both sides. With `lots`, the result
is drawn: each move suits or hurts its player by a hidden amount, so a difference shows in far fewer games.
"""

import functools
import random
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import chess.engine
import chess.polyglot

import chess
from benches.programs import TABIYA, book_move, find
from benches.quality.margin import margin

NODES = 1000
DECIDED = 400
MAX_PLIES = 120
# The spread of a move's hidden worth, and the lead that makes a win as likely as not, in the same unit.
SPREAD = 0.3
WINNING = 0.7
RESULTS = {0.0: "0-1", 0.5: "1/2-1/2", 1.0: "1-0"}

Referee = Callable[[chess.Board, int, random.Random], float]


def by_lot(board: chess.Board, match: int, lots: random.Random) -> float:
    """White's score."""
    lead = lots.gauss(0, 1)
    replay = chess.Board()
    for move in board.move_stack:
        replay.push(move)
        lead += random.Random(chess.polyglot.zobrist_hash(replay) + match).gauss(0, SPREAD)
    return 0.5 if abs(lead) < WINNING else float(lead > 0)


def played_out(engine: chess.engine.SimpleEngine, board: chess.Board, *_: object) -> float:
    board, game = board.copy(), object()
    while board.ply() < MAX_PLIES and not board.is_game_over():
        played = engine.play(board, chess.engine.Limit(nodes=NODES), info=chess.engine.INFO_SCORE, game=game)
        lead = played.info["score"].white().score(mate_score=100_000)
        if abs(lead) >= DECIDED or played.move is None:
            return float(lead > 0)
        board.push(played.move)
    return 0.5


def play_match(
    rival: chess.polyglot.MemoryMappedReader, referee: Referee, match: int, games: int, learns: bool
) -> float:
    lots = random.Random(match)
    points = 0.0
    with tempfile.TemporaryDirectory() as scratch, chess.engine.SimpleEngine.popen_uci(TABIYA) as engine:
        path = Path(scratch, "match.pgn")
        engine.configure({"Seed": match + 1, "Experience": str(path) if learns else ""})
        for game in range(games):
            ours = game % 2 == 0
            board = chess.Board()
            while not board.is_repetition(2):
                if board.turn == ours:
                    move = book_move(engine, board, game)
                else:
                    move = rival.weighted_choice(board, random=lots).move if rival.get(board) else None
                if move is None:
                    break
                board.push(move)
            score = referee(board, match, lots)
            points += score if ours else 1 - score
            # The rival has a name for each colour, so that the games are plainly Tabiya's.
            white, black = ("Tabiya", "Rival as Black") if ours else ("Rival as White", "Tabiya")
            moves = chess.Board().variation_san(board.move_stack)
            with path.open("a") as pgn:
                pgn.write(f'[White "{white}"]\n[Black "{black}"]\n\n{moves} {RESULTS[score]}\n\n')
    return points / games


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    matches, games = int(sys.argv[3]), int(sys.argv[4])
    stockfish = chess.engine.SimpleEngine.popen_uci(find("stockfish"))
    with stockfish, chess.polyglot.open_reader(sys.argv[1]) as rival:
        referee: Referee = by_lot if sys.argv[2] == "lots" else functools.partial(played_out, stockfish)
        for learns in (True, False):
            scores = [play_match(rival, referee, match, games, learns) for match in range(matches)]
            print(
                f"{'with' if learns else 'without'} Experience: {statistics.mean(scores):.1%} ± {margin(scores):.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
