"""Whole games under real clients."""

import logging
import time

import chess.engine
import pytest

import chess
from harness import TABIYA, find, probe


def play(white, black, seconds=3.0, ponder=False):
    """Returns what was reported with each move. python-chess raises on an illegal move."""
    board = chess.Board()
    clocks = {chess.WHITE: seconds, chess.BLACK: seconds}
    infos = []
    while not board.is_game_over(claim_draw=True):
        limit = chess.engine.Limit(
            white_clock=clocks[chess.WHITE], black_clock=clocks[chess.BLACK], white_inc=0.02, black_inc=0.02
        )
        started = time.monotonic()
        result = (white if board.turn else black).play(board, limit, ponder=ponder, info=chess.engine.INFO_ALL)
        clocks[board.turn] = max(0.1, clocks[board.turn] - (time.monotonic() - started) + 0.02)
        assert result.move in board.legal_moves
        infos.append(result.info)
        board.push(result.move)
    return infos


@pytest.mark.parametrize("ponder", [False, True])
@pytest.mark.parametrize("delegate", [False, True])
def test_python_chess_plays_whole_games(ponder, delegate, caplog):
    command = [TABIYA, "--engine", find("stockfish")] if delegate else [TABIYA]
    with chess.engine.SimpleEngine.popen_uci(command) as white, chess.engine.SimpleEngine.popen_uci(TABIYA) as black:
        white.configure({"Seed": 1, **({"Hash": 8} if delegate else {})})
        black.configure({"Seed": 2})
        infos = play(white, black, ponder=ponder)
    assert infos[0]["string"].startswith("book: ")
    assert all("score" in info and info["pv"] for info in infos)
    assert any(info["depth"] > 1 for info in infos)
    # Only Stockfish reports this. Who wins depends on how busy the machine is.
    assert any("seldepth" in info for info in infos) == delegate
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


def test_polyglot_drives_it_as_xboard_would():
    command = [find("polyglot"), "-noini", "-ec", TABIYA]
    with chess.engine.SimpleEngine.popen_xboard(command) as white, chess.engine.SimpleEngine.popen_uci(TABIYA) as black:
        board = chess.Board()
        while not board.is_game_over(claim_draw=True):
            board.push((white if board.turn else black).play(board, chess.engine.Limit(depth=3)).move)
            assert board.peek()
    assert board.ply() > 20


def test_analysis_goes_to_stockfish_even_in_book():
    with chess.engine.SimpleEngine.popen_uci([TABIYA, "--engine", find("stockfish")]) as engine:
        lines = engine.analyse(chess.Board(), chess.engine.Limit(depth=8), multipv=3)
    assert [line["depth"] for line in lines] == [8, 8, 8]


def test_analysis_without_a_delegate_is_the_books_table():
    with chess.engine.SimpleEngine.popen_uci(TABIYA) as engine:
        engine.configure({"UCI_ShowWDL": True})
        lines = engine.analyse(chess.Board(), chess.engine.Limit(time=1), multipv=5)
    for line, move in zip(lines, probe()["moves"][:5], strict=True):
        shown = line["pv"][0].uci(), line["score"].white().score(), line["nodes"]
        assert shown == (move["uci"], move["eval"], move["games"])
        assert abs(line["wdl"].white().winning_chance() - move["wins"] / move["games"]) < 0.002
