"""Large inputs for the benchmarks, made from a seed."""

import random
import re
import subprocess
from pathlib import Path

import chess.polyglot

import chess
from benches.programs import find

HALF_MOVES = 15
# About this share of lichess's games has evaluations beside its clocks.
ANALYSED = 0.1


def split_games(pgn: Path) -> list[str]:
    """A game starts at the first tag after a blank line."""
    return re.split(r"(?<=\n\n)(?=\[\w+ )", pgn.read_text(errors="replace"))


def ratings_of(game: str) -> list[int]:
    return [int(rating) for rating in re.findall(r'\[(?:White|Black)Elo "(\d+)"', game)]


def rated_games(pgn: Path, rating: int, distance: int = 100) -> list[str]:
    """The games whose players are that near to a rating, on average."""
    rated = ((game, ratings_of(game)) for game in split_games(pgn))
    return [game for game, ratings in rated if len(ratings) == 2 and abs(sum(ratings) / 2 - rating) <= distance]


def random_half(rng: random.Random, color: chess.Color) -> list[str]:
    """Moves within one side's half of the board, and so almost always legal against any other half."""
    board = chess.Board()
    moves: list[str] = []
    home = chess.BB_RANK_1 | chess.BB_RANK_2 | chess.BB_RANK_3 | chess.BB_RANK_4
    while len(moves) < HALF_MOVES:
        board.turn = color
        move = rng.choice(list(board.generate_legal_moves(to_mask=home if color else ~home & chess.BB_ALL)))
        if board.piece_type_at(move.from_square) != chess.KING:
            moves.append(board.san(move))
            board.push(move)
    return moves


def write_random_games(pgn: Path, halves: int) -> None:
    """Every pairing of a White and a Black half is a new game, with new positions."""
    rng = random.Random(1)
    whites, blacks = ([random_half(rng, color) for _ in range(halves)] for color in chess.COLORS)
    with pgn.open("w") as file:
        for white in whites:
            file.writelines(" ".join(map("{} {}".format, white, black)) + " *\n" for black in blacks)


def write_long_line(pgn: Path, plies: int) -> None:
    """One game of reversible moves that never repeats a position."""
    rng = random.Random(1)
    board = chess.Board()
    moves = [board.san_and_push(board.parse_san(san)) for san in ["e4", "e5", "d3", "d6", "g3", "g6", "b3", "b6"]]
    seen = set()
    while len(moves) < plies:
        quiet = [move for move in board.legal_moves if not board.is_zeroing(move) and not board.gives_check(move)]
        move = rng.choice(quiet)
        san = board.san_and_push(move)
        key = chess.polyglot.zobrist_hash(board)
        if key in seen:
            board.pop()
        else:
            seen.add(key)
            moves.append(san)
    pgn.write_text(" ".join(moves) + " *\n")


def as_lichess_writes(game: str, rng: random.Random) -> str:
    header, _, movetext = game.partition("\n\n")
    *moves, result = re.sub(r"\d+\.", " ", movetext).split() or ["*"]
    site = "".join(rng.choices("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", k=8))
    tags = {
        "Link": f"https://lichess.org/{site}",
        "UTCDate": "2025.01.01",
        "UTCTime": f"00:{rng.randrange(60):02}:{rng.randrange(60):02}",
        "WhiteElo": rng.randrange(800, 2600),
        "BlackElo": rng.randrange(800, 2600),
        "WhiteRatingDiff": f"{rng.randrange(-9, 10):+}",
        "BlackRatingDiff": f"{rng.randrange(-9, 10):+}",
        "Opening": "Queen's Pawn Game",
        "TimeControl": "300+0",
        "Termination": "Normal",
    }
    words = []
    clocks = [300, 300]
    score = 0.2 if rng.random() < ANALYSED else None
    for ply, move in enumerate(moves):
        clocks[ply % 2] = max(1, clocks[ply % 2] - int(rng.expovariate(1 / 5)))
        minutes, seconds = divmod(clocks[ply % 2], 60)
        evaluation = ""
        if score is not None:
            score += rng.gauss(0, 0.3)
            evaluation = f"[%eval {score:.2f}] "
        dots = "..." if ply % 2 else "."
        words.append(f"{ply // 2 + 1}{dots} {move} {{ {evaluation}[%clk 0:{minutes:02}:{seconds:02}] }}")
    more = "".join(f'\n[{name} "{value}"]' for name, value in tags.items())
    return f"{header}{more}\n\n{' '.join(words)} {result}\n\n"


def write_lichess_archive(archive: Path, games: list[str]) -> None:
    """The games with lichess's tags, clocks and evaluations."""
    rng = random.Random(1)
    text = "".join(as_lichess_writes(game, rng) for game in games)
    subprocess.run([find("zstd"), "-qf", "-9", "-o", archive], input=text.encode(), check=True)


def write_match(pgn: Path, games: list[str]) -> None:
    """Each game twice, as a pair between two engines."""
    with pgn.open("w") as file:
        for number, game in enumerate(games, start=1):
            movetext = game.partition("\n\n")[2]
            for white, black in ("AB", "BA"):
                file.write(f'[Round "{number}"]\n[White "{white}"]\n[Black "{black}"]\n\n{movetext}')


def main_line_words(game: str) -> list[str]:
    """The moves of a game without variations, as they are written."""
    movetext = re.sub(r"^\[.*$|\{[^}]*\}", " ", game, flags=re.MULTILINE)
    return re.findall(r"[a-hKQRBNO][-\w=]+", movetext)
