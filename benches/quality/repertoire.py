"""How long `gaps --fill 100` takes against club players, and how sound its answers are.

usage: python3 -m benches.quality.repertoire STOCKFISH
"""

import sys
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import chess.engine
import chess.pgn

import chess
from benches.programs import TABIYA, cost

RATINGS = [1200, 1800]
LIMIT = chess.engine.Limit(nodes=300_000)
MAX_LOSS = 50


def answers(node: chess.pgn.GameNode, side: chess.Color) -> Iterator[chess.pgn.ChildNode]:
    for child in node.variations:
        if node.turn() == side:
            yield child
        yield from answers(child, side)


def loss(engine: chess.engine.SimpleEngine, answer: chess.pgn.ChildNode) -> int:
    board = answer.parent.board()
    best = engine.analyse(board, LIMIT, game=object())
    if best["pv"][0] == answer.move:
        return 0
    ours = engine.analyse(board, LIMIT, root_moves=[answer.move], game=object())
    return best["score"].relative.score(mate_score=10_000) - ours["score"].relative.score(mate_score=10_000)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder, chess.engine.SimpleEngine.popen_uci(sys.argv[1]) as engine:
        for rating, side in product(RATINGS, chess.COLORS):
            name = f"{chess.COLOR_NAMES[side]}-{rating}"
            path = Path(folder, f"{name}.pgn")
            asked = ["--color", chess.COLOR_NAMES[side], "--book", f"club:{rating}", "--fill", "100"]
            spent = cost([TABIYA, "gaps", *asked, "-o", path])
            with path.open() as file:
                game = chess.pgn.read_game(file) or sys.exit("no game was written")
            losses = {answer: loss(engine, answer) for answer in answers(game, side)}
            print(f"{name}: {len(losses)} answers in {spent}; the worst loses {max(losses.values())} cp", flush=True)
            for answer in (answer for answer, lost in losses.items() if lost > MAX_LOSS):
                print(f"  {losses[answer]} cp: {chess.Board().variation_san(answer.board().move_stack)}")


if __name__ == "__main__":
    main()
