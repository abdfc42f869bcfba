"""`annotate` and `suite`, which run engines."""

import shutil
import subprocess
from pathlib import Path

import chess.engine
import chess.polyglot

import chess
import tbk
from harness import ROOT, TABIYA, find, heard, probe, read_games, scripted, tabiya, wait_for


def searches():
    return sum(line.startswith("go ") for line in heard())


def evaluations(folder):
    records = tbk.Book(Path(folder, "book.tbk")).records()
    return {key: record["evaluation"] for key, record in records.items() if record["evaluation"]}


def test_annotate_resumes_ignores_bounds_and_evaluates_only_what_is_new():
    tabiya("export", "--opening", "alekhine", "-o", "lines/")
    Path("lines/book.tbk").unlink()
    command = ["annotate", "--library", "lines", "--engine", scripted("stalling", 99), "--threads", "1"]
    with subprocess.Popen([TABIYA, *command, "--nodes", "5"]) as interrupted:
        wait_for(lambda: searches() > 20)
        interrupted.kill()
    Path("go on").touch()
    tabiya(*command)
    positions = len(evaluations("lines"))
    assert 100 < positions <= searches() <= positions + 2
    assert {(search["cp"], search["nodes"]) for search in evaluations("lines").values()} == {(30, 5)}

    tabiya("add", "new", "--moves", "e4 Nf6 h4 h5", "--library", "lines")
    assert "h2h4" in [move["uci"] for move in probe("--library", "lines", "--moves", "e4 Nf6")["moves"]]
    before = searches()
    tabiya(*command)
    tabiya(*command, "--nodes", 4)
    assert searches() == before + 2
    [answer] = probe("--library", "lines", "--moves", "e4 Nf6 h4 h5")["moves"]
    assert (answer["uci"], answer["source"], answer["eval"]) == ("a2a3", "engine", 30)

    whole = Path("lines/book.tbk").read_bytes()
    tabiya("annotate", "--library", "lines", "--engine", scripted("scoreless", 99), "--nodes", 9, status=65)
    assert Path("lines/book.tbk").read_bytes() == whole


def test_the_bundled_evaluations_agree_with_stockfish():
    """Its version here may be another, so this holds the book to the sign and scale of its figures."""
    tabiya("export", "--opening", "A56-A79", "-o", "lines/")
    Path("lines/book.tbk").unlink()
    tabiya("annotate", "--library", "lines", "--engine", find("stockfish"), "--nodes", 20000)
    tabiya("export", "-o", "bundled.tbk")
    bundled, fresh = tbk.Book("bundled.tbk"), evaluations("lines")
    gaps = sorted(abs(search["cp"] - bundled.find(key)["evaluation"]["cp"]) for key, search in fresh.items())
    assert len(gaps) > 100
    assert gaps[len(gaps) // 2] < 30


def test_a_thin_book_branches_and_keeps_to_the_window():
    tabiya("add", "only", "--moves", "e4 c5 Nf3", "--library", "lines")
    command = ["suite", "--library", "lines", "--count", 20, "--plies", 6, "--engine", find("stockfish")]
    command += ["--eval=20..70", "--nodes", 5000]
    tabiya(*command, "-o", "suite.pgn")
    tabiya(*command, "-o", "suite.epd", "--threads", 1)
    boards = [game.end().board() for game in read_games("suite.pgn")]
    assert len({chess.polyglot.zobrist_hash(board) for board in boards}) == 20
    assert all(board.ply() == 6 and board.move_stack[2].uci() == "g1f3" for board in boards)
    epds = [chess.Board.from_epd(line)[0] for line in Path("suite.epd").read_text().splitlines()]
    assert [board.fen() for board in epds] == [board.fen() for board in boards]
    with chess.engine.SimpleEngine.popen_uci(find("stockfish")) as engine:
        scores = [engine.analyse(board, chess.engine.Limit(nodes=20000))["score"].white().score() for board in boards]
    assert 20 <= sorted(scores)[10] <= 70


def test_shards_add_up_and_divide_the_work():
    command = ["suite", "--count", 40, "--plies", 8, "--engine", scripted(), "--eval=-50..50", "-o", "-"]
    whole, work = tabiya(*command).stdout.splitlines(), searches()
    parts = [line for part in range(1, 5) for line in tabiya(*command, "--shard", f"{part}/4").stdout.splitlines()]
    assert sorted(parts) == sorted(whole)
    assert searches() - work < 1.5 * work


def test_an_unreachable_window_and_a_broken_engine_end_the_job():
    command = ["suite", "--count", 5, "--plies", 4, "-o", "suite.epd", "--eval=900..950"]
    assert "only 0 of 5" in tabiya(*command, "--engine", find("stockfish"), "--nodes", 100, status=1).stderr
    assert "nothing" in tabiya(*command, "--engine", "nothing", status=66).stderr
    tabiya("add", "only", "--moves", "e4", "--library", "lines")
    assert "crashed" in tabiya("annotate", "--library", "lines", "--engine", scripted("crash", 999), status=65).stderr


def test_a_stopped_suite_goes_on_and_ends_as_an_unstopped_one():
    command = ["suite", "--count", "60", "--plies", "6..8", "--with-eval", "--threads", "1"]
    command += ["--engine", scripted("stalling", 99), "-o", "suite.epd"]
    with subprocess.Popen([TABIYA, *command]) as interrupted:
        wait_for(lambda: searches() > 20)
        interrupted.kill()
    Path("go on").touch()
    assert "20 searches taken over" in tabiya(*command).stderr
    assert searches() == 61
    assert not Path("suite.epd.journal").exists()
    resumed = Path("suite.epd").read_text()
    assert "taken over" not in tabiya(*command).stderr
    assert Path("suite.epd").read_text() == resumed


def test_a_suite_journal_of_format_1_is_taken_over():
    shutil.copy(ROOT / "tests/fixtures/suite-journal1/suite.epd.journal", ".")
    Path("one.pgn").write_text("1. e4 *")
    command = ["suite", "--book", "one.pgn", "--count", 1, "--plies", 1, "--with-eval", "--engine", scripted()]
    assert "1 search taken over" in tabiya(*command, "-o", "suite.epd").stderr
    assert Path("suite.epd").read_text().endswith(" ce -77;\n")
    assert searches() == 0


def test_an_engine_branches_into_lines_of_every_wanted_length():
    Path("one.pgn").write_text("1. e4 e5 2. Nf3 Nc6 *")
    flags = ["--book", "one.pgn", "--engine", find("stockfish"), "--nodes", 5000]
    tabiya("suite", *flags, "--count", 30, "--plies", "2..4", "-o", "suite.pgn")
    ends = [game.end().board() for game in read_games("suite.pgn")]
    assert len({board.epd() for board in ends}) == 30
    assert {board.ply() for board in ends} == {2, 3, 4}
