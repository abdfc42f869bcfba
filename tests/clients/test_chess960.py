"""Fischer random chess and evaluated suites, judged by python-chess and Stockfish."""

import random
from pathlib import Path

import chess.engine
import chess.pgn
import chess.polyglot
import pytest

import chess
from harness import TABIYA, find, read_games, scripted, tabiya, write_games


def boards(path, chess960=True):
    return [chess.Board.from_epd(row, chess960=chess960) for row in Path(path).read_text().splitlines()]


def test_the_starts_are_the_960():
    tabiya("suite", "--variant", "chess960", "--plies", 0, "--count", 960, "-o", "starts.epd")
    expected = {chess.Board.from_chess960_pos(number).fen() for number in range(960)}
    assert {board.fen() for board, _ in boards("starts.epd")} == expected


@pytest.mark.parametrize("variant", ["chess960", "dfrc"])
def test_suites_are_legal_checked_and_add_up_from_shards(variant):
    flags = ["--variant", variant, "--plies", 4, "--count", 12, "--engine", find("stockfish"), "--nodes", 4000]
    tabiya("suite", *flags, "--with-eval", "-o", "whole.epd")
    whole = boards("whole.epd")
    assert len(whole) == 12
    assert all(board.is_valid() and board.fullmove_number == 3 and abs(facts["ce"]) <= 150 for board, facts in whole)
    games = []
    for shard in ("1/2", "2/2"):
        tabiya("suite", *flags, "--shard", shard, "-o", "part.pgn")
        games += read_games("part.pgn")
    assert {game.end().board().fen() for game in games} == {board.fen() for board, _ in whole}
    mirrored = [game.board().board_fen() == game.board().mirror().board_fen() for game in games]
    assert all(mirrored) == (variant == "chess960")


def test_a_polyglot_book_of_such_games_is_read_by_python_chess():
    rng, games = random.Random(2), []
    for _ in range(60):
        board = chess.Board.from_chess960_pos(rng.randrange(960))
        while board.ply() < 30 and not board.is_game_over():
            board.push(rng.choice(list(board.generate_castling_moves()) or list(board.legal_moves)))
        games.append(chess.pgn.Game.from_board(board))
        # A Polyglot book has no moves that only lost.
        games[-1].headers["Result"] = "1/2-1/2"
    write_games("games.pgn", games)
    tabiya("build", "games.pgn", "--variant", "chess960", "--min-games", 1, "-o", "book.bin")
    steps = [(node.parent.board(), node.move) for game in games for node in game.mainline()]
    assert sum(board.is_castling(move) for board, move in steps) > 10
    with chess.polyglot.open_reader("book.bin") as book:
        assert all(move in [entry.move for entry in book.find_all(board)] for board, move in steps)


@pytest.mark.parametrize("delegate", [None, "stockfish", "unable"])
def test_whole_games_are_legal(delegate):
    arguments = []
    if delegate == "unable":
        arguments = ["--engine", scripted("standard-only")]
    elif delegate:
        arguments = ["--engine", find(delegate)]
    castlings = 0
    with chess.engine.SimpleEngine.popen_uci([TABIYA, *arguments]) as engine:
        for number in (3, 99, 518, 959):
            board = chess.Board.from_chess960_pos(number)
            while board.ply() < 60 and not board.is_game_over():
                castling = list(board.generate_castling_moves()) or None
                played = engine.play(board, chess.engine.Limit(depth=2), root_moves=castling, game=number)
                assert not castling or played.move in castling
                castlings += bool(castling)
                board.push(played.move)
    assert castlings >= 4


def test_a_window_is_met_and_check_draws_it():
    engine = ["--engine", find("stockfish"), "--nodes", 6000]
    tabiya("suite", "--count", 15, "--plies", 8, "--eval=75..124", "--with-eval", *engine, "-o", "sharp.epd")
    assert all(75 <= facts["ce"] <= 124 for _, facts in boards("sharp.epd", chess960=False))
    bars = [line.split() for line in tabiya("check", "sharp.epd", *engine).stdout.splitlines() if "#" in line]
    assert {bar[0] for bar in bars} <= {"75", "100"}
    assert sum(int(bar[3]) for bar in bars) == 15
    tabiya("suite", "--count", 60, "--plies", 8, "-o", "any.epd")
    Path("both.epd").write_text(Path("any.epd").read_text() + Path("sharp.epd").read_text())
    tabiya("suite", "--from", "both.epd", "--count", 10, "--eval=75..124", "--with-eval", *engine, "-o", "again.epd")
    assert all(75 <= facts["ce"] <= 124 for _, facts in boards("again.epd", chess960=False))
