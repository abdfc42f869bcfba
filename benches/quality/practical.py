"""What a policy or a repertoire is worth against club players, whose moves are drawn from their real games.

usage: python3 -m benches.quality.practical STOCKFISH GAMES.pgn PLAYER... [--games N] [--rating ELO]

A player is a BookPolicy, a book file, or two repertoires as WHITE.pgn,BLACK.pgn. The games are those of players within
200 points of the rating, and the books must not have been made from them. Stockfish judges the position in which the
book or the games end. The real score is that of the people who came to our last position that any did, less what their
ratings foretold, plus a half.
"""

import argparse
import random
import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import chess.engine

import chess
from benches.inputs import main_line_words, rated_games, ratings_of
from benches.programs import TABIYA, book_move, evaluations
from benches.quality.margin import margin

NODES = 50_000
CAP = 500
WINNING = 150
POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


@dataclass
class Position:
    """What the real games did in it."""

    moves: Counter[chess.Move] = field(default_factory=Counter)
    # For each game, White's points over those that the ratings foretold.
    surpluses: list[float] = field(default_factory=list)


@dataclass
class Game:
    board: chess.Board
    color: chess.Color
    real_score: float = 0.5


@dataclass
class Step:
    """A node in the tree of all games, which saves playing the same moves again."""

    board: chess.Board
    position: Position
    next: dict[str, tuple[chess.Move, "Step"]] = field(default_factory=dict)


def read_positions(games: list[str]) -> dict[str, Position]:
    positions: dict[str, Position] = defaultdict(Position)
    root = Step(chess.Board(), positions[chess.Board().epd()])
    for game in games:
        white, black = ratings_of(game)
        result = re.search(r'\[Result "(.*)"', game)
        surplus = POINTS.get(result[1] if result else "", 0.5) - 1 / (1 + 10 ** ((black - white) / 400))
        step = root
        for word in main_line_words(game)[:24]:
            if word not in step.next:
                board = step.board.copy(stack=False)
                step.next[word] = (board.push_san(word), Step(board, positions[board.epd()]))
            move, following = step.next[word]
            step.position.moves[move] += 1
            following.position.surpluses.append(surplus)
            step = following
    return dict(positions)


def play(
    engine: chess.engine.SimpleEngine, color: chess.Color, people: dict[str, Position], rng: random.Random
) -> Game:
    game = Game(chess.Board(), color)
    board = game.board
    while not board.is_game_over():
        known = people.get(board.epd(), Position())
        if board.turn == color:
            move = book_move(engine, board)
        else:
            if known.surpluses:
                game.real_score = 0.5 + statistics.mean(known.surpluses) * (1 if color else -1)
            move = rng.choices(list(known.moves), list(known.moves.values()))[0] if known.moves else None
        if move is None:
            break
        board.push(move)
    return game


def games_of(player: str, options: argparse.Namespace, people: dict[str, Position]) -> list[Game]:
    games = []
    for color, book in zip(chess.COLORS, (player.split(",") * 2)[:2], strict=True):
        with chess.engine.SimpleEngine.popen_uci(TABIYA) as engine:
            choice = {"BookFile" if "." in book else "BookPolicy": book, "OpponentBook": f"club:{options.rating}"}
            engine.configure({"Seed": 1, **choice})
            games += [play(engine, color, people, random.Random(number)) for number in range(options.games // 2)]
    return games


def report(player: str, games: list[Game], stockfish: str) -> None:
    open_boards = {game.board.epd(): game.board for game in games if not game.board.is_game_over()}
    known = dict(zip(open_boards, evaluations(stockfish, list(open_boards.values()), NODES), strict=True))
    scores = []
    for game in games:
        ended = (-CAP if game.board.turn else CAP) * game.board.is_checkmate()
        score = max(-CAP, min(CAP, known.get(game.board.epd(), ended)))
        scores.append(score if game.color else -score)
    winning = statistics.mean(score >= WINNING for score in scores)
    real_scores = [game.real_score for game in games]
    real = f"{statistics.mean(real_scores):.1%} ± {margin(real_scores):.1%}"
    plies = statistics.mean(game.board.ply() for game in games)
    figures = f"{statistics.mean(scores):+.0f} ± {margin(scores):.0f} | {winning:.0%} | {real} | {plies:.1f}"
    print(f"| {player} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("stockfish")
    parser.add_argument("pgn", type=Path)
    parser.add_argument("players", nargs="+")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--rating", type=int, default=1500)
    options = parser.parse_args()
    people = read_positions(rated_games(options.pgn, options.rating, 200))
    print("| Player | Mean, cp | At +1.50 or more | Real score | Plies |")
    for player in options.players:
        report(player, games_of(player, options, people), options.stockfish)


if __name__ == "__main__":
    main()
