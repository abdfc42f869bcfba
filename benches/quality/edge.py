"""What the bundled book is worth to an engine: the evaluation after 30 plies, against outside books.

usage: python3 -m benches.quality.edge STOCKFISH OPPONENT.bin... [--games N] [--book FILE] [--players LIST]

Colours alternate, and so do the opponents, which draw their moves by weight. Out of book both
sides play the engine at 10,000 nodes. The referee is the same at 150,000, cut at 200 cp either way.
A player is a BookPolicy, `none` for no book, or a Polyglot file. `practical` expects masters.
"""

import argparse
import contextlib
import os
import random
import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import chess.engine
import chess.polyglot

import chess
from benches.programs import TABIYA, book_move, evaluations
from benches.quality.margin import margin

PLIES = 30
PLAYING_NODES = 10_000
REFEREE_NODES = 150_000
CUT = 200

Book = Callable[[chess.Board], chess.Move | None]


@dataclass
class Game:
    board: chess.Board
    color: chess.Color
    book_moves: int


@contextlib.contextmanager
def open_player(name: str, arguments: list[str], seed: int) -> Iterator[Book]:
    if name == "none":
        yield lambda _: None
    elif name.endswith(".bin"):
        rng = random.Random(seed)
        with chess.polyglot.open_reader(name) as reader:
            yield lambda board: reader.weighted_choice(board, random=rng).move if reader.get(board) else None
    else:
        with chess.engine.SimpleEngine.popen_uci([TABIYA, *arguments]) as engine:
            engine.configure({"Seed": seed, "BookPolicy": name, "OpponentBook": "library"})
            yield lambda board: book_move(engine, board)


def play(options: argparse.Namespace, player: str, numbers: range) -> list[Game]:
    games = []
    arguments = ["--book", options.book] if options.book else []
    with contextlib.ExitStack() as stack:
        engine = stack.enter_context(chess.engine.SimpleEngine.popen_uci(options.stockfish))
        ours = stack.enter_context(open_player(player, arguments, 1 + numbers.start))
        theirs = [stack.enter_context(open_player(name, [], 1000 + numbers.start)) for name in options.opponents]
        for number in numbers:
            game = Game(chess.Board(), chess.COLORS[number % 2], 0)
            while game.board.ply() < PLIES and not game.board.is_game_over():
                is_ours = game.board.turn == game.color
                move = ours(game.board) if is_ours else theirs[number // 2 % len(theirs)](game.board)
                game.book_moves += bool(move and is_ours)
                move = move or engine.play(game.board, chess.engine.Limit(nodes=PLAYING_NODES), game=number).move
                assert move
                game.board.push(move)
            games.append(game)
    return games


def report(options: argparse.Namespace, player: str) -> None:
    size = -(-options.games // (os.cpu_count() or 1))
    parts = [range(start, min(start + size, options.games)) for start in range(0, options.games, size)]
    with ThreadPoolExecutor() as pool:
        games = [game for part in pool.map(lambda numbers: play(options, player, numbers), parts) for game in part]
    scores = evaluations(options.stockfish, [game.board for game in games], REFEREE_NODES)
    edges = [max(-CUT, min(CUT, score if game.color else -score)) for game, score in zip(games, scores, strict=True)]
    moves = statistics.mean(game.book_moves for game in games)
    edge = f"{statistics.mean(edges):+.0f} ± {margin(edges):.0f}"
    print(f"| {os.path.basename(player)} | {edge} | {moves:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("stockfish")
    parser.add_argument("opponents", nargs="+")
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--book")
    parser.add_argument("--players", default="weighted,strongest,none")
    options = parser.parse_args()
    print("| Player | Edge, cp | Book moves a game |\n|---|---|---|")
    for player in options.players.split(","):
        report(options, player)


if __name__ == "__main__":
    main()
