"""Matches of the built-in search at different values of UCI_Elo, each side with its club book.

usage: python3 -m benches.quality.strength [STOCKFISH]

With STOCKFISH, each rating also meets Stockfish at the same UCI_Elo.
"""

import sys

import chess.engine

import chess
from benches.programs import TABIYA

GAMES = 100
LIMIT = chess.engine.Limit(time=0.05)


def limited(program: str, elo: int) -> chess.engine.SimpleEngine:
    engine = chess.engine.SimpleEngine.popen_uci(program)
    engine.configure({"UCI_LimitStrength": True, "UCI_Elo": elo})
    return engine


def play_match(title: str, ours: chess.engine.SimpleEngine, theirs: chess.engine.SimpleEngine) -> None:
    winners = []
    with ours, theirs:
        for game in range(GAMES):
            board, our_side = chess.Board(), game % 2 == 0
            while not (outcome := board.outcome(claim_draw=board.halfmove_clock > 7)):
                move = (ours if board.turn == our_side else theirs).play(board, LIMIT, game=game).move
                board.push(move or chess.Move.null())
            winners.append(None if outcome.winner is None else outcome.winner == our_side)
    print(f"{title}: +{winners.count(True)} ={winners.count(None)} -{winners.count(False)}", flush=True)


def main() -> None:
    for stronger, weaker in [(1900, 1100), (1900, 1500), (1500, 1100)]:
        play_match(f"{stronger} against {weaker}", limited(TABIYA, stronger), limited(TABIYA, weaker))
    for stockfish in sys.argv[1:]:
        for elo in (1500, 1900):
            play_match(f"{elo} against Stockfish at {elo}", limited(TABIYA, elo), limited(stockfish, elo))


if __name__ == "__main__":
    main()
