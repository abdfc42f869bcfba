"""How far a search of some size is from a much deeper one, and which depth it reaches.

usage: python3 -m benches.quality.errors STOCKFISH [POSITIONS]

The positions are from the bundled book's games against itself, at a random ply. Scores are cut at 250 cp either way.
"""

import math
import random
import statistics
import sys
from dataclasses import dataclass

import chess.engine

import chess
from benches.programs import TABIYA, book_move

SIZES = [1_000, 4_000, 16_000, 64_000, 256_000]
REFERENCE_NODES = 3_000_000
FIRST_PLY = 4
CUT = 250


@dataclass
class Search:
    score: int
    depth: int


def positions(count: int) -> list[chess.Board]:
    rng = random.Random(1)
    found: dict[str, chess.Board] = {}
    with chess.engine.SimpleEngine.popen_uci(TABIYA) as engine:
        engine.configure({"Seed": 1})
        while len(found) < count:
            board = chess.Board()
            while not board.is_game_over() and (move := book_move(engine, board)):
                board.push(move)
            for _ in range(rng.randrange(max(1, board.ply() - FIRST_PLY))):
                board.pop()
            found[board.epd()] = board
    return list(found.values())


def search(engine: chess.engine.SimpleEngine, board: chess.Board, nodes: int) -> Search:
    with engine.analysis(board, chess.engine.Limit(nodes=nodes), game=object()) as reports:
        last = [info for info in reports if "score" in info and not {"lowerbound", "upperbound"} & set(info)][-1]
    return Search(max(-CUT, min(CUT, last["score"].white().score(mate_score=CUT))), last["depth"])


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    boards = positions(int(sys.argv[2]) if len(sys.argv) == 3 else 150)
    print("| Nodes | Median depth | Root mean square, cp | Largest, cp |\n|---|---|---|---|")
    with chess.engine.SimpleEngine.popen_uci(sys.argv[1]) as engine:
        references = [search(engine, board, REFERENCE_NODES) for board in boards]
        for nodes in SIZES:
            searches = [search(engine, board, nodes) for board in boards]
            gaps = [abs(short.score - deep.score) for short, deep in zip(searches, references, strict=True)]
            depth = statistics.median(short.depth for short in searches)
            print(
                f"| {nodes:,} | {depth:.0f} | {math.sqrt(statistics.mean(gap**2 for gap in gaps)):.1f} | {max(gaps)} |"
            )
    print(f"| {REFERENCE_NODES:,} | {statistics.median(deep.depth for deep in references):.0f} | | |")


if __name__ == "__main__":
    main()
