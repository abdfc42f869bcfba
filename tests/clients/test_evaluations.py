"""`annotate` and `suite`, which run engines."""

import subprocess
from pathlib import Path

import chess.engine
import chess.polyglot

import chess
from harness import ROOT, TABIYA, find, heard, probe, read_games, scripted, tabiya, wait_for


def searches():
    return sum(line.startswith("go ") for line in heard())


def records(folder):
    lines = Path(folder, "book.stats").read_text().split("\n\n")[1].splitlines()
    return {line[:16]: line.split()[1:] for line in lines}


def test_annotate_resumes_ignores_bounds_and_evaluates_only_what_is_new():
    tabiya("export", "--opening", "alekhine", "-o", "lines/")
    Path("lines/book.stats").unlink()
    command = ["annotate", "--library", "lines", "--engine", scripted("slow", 99), "--nodes", "5", "--threads", "1"]
    with subprocess.Popen([TABIYA, *command]) as interrupted:
        wait_for(lambda: searches() > 30)
        interrupted.kill()
    tabiya(*command)
    positions = len(records("lines"))
    assert 100 < positions <= searches() <= positions + 2
    assert {record[0].split("@")[0] for record in records("lines").values()} == {"30", "-30"}

    tabiya("add", "new", "--moves", "e4 Nf6 h4 h5", "--library", "lines")
    assert "h2h4" in [move["uci"] for move in probe("--library", "lines", "--moves", "e4 Nf6")["moves"]]
    before = searches()
    tabiya(*command)
    assert searches() == before + 2
    [answer] = probe("--library", "lines", "--moves", "e4 Nf6 h4 h5")["moves"]
    assert (answer["uci"], answer["source"], answer["eval"]) == ("a2a3", "engine", 30)


def test_the_bundled_evaluations_are_stockfishs():
    """Debian 12 has the version that book.stats names; any other would give other figures."""
    tabiya("export", "--opening", "A56-A79", "-o", "lines/")
    Path("lines/book.stats").unlink()
    tabiya("annotate", "--library", "lines", "--engine", find("stockfish"), "--nodes", 20000)

    def verdict(record):
        return record[0].split("@")[0], [move.split("!")[0] for move in record if "!" in move]

    bundled, fresh = records(ROOT / "openings"), records("lines")
    assert len(fresh) > 100
    if "engine Stockfish 15.1\n" in Path("lines/book.stats").read_text():
        assert all(verdict(record) == verdict(bundled[key]) for key, record in fresh.items())
    else:
        gaps = sorted(abs(int(verdict(record)[0]) - int(verdict(bundled[key])[0])) for key, record in fresh.items())
        assert gaps[len(gaps) // 2] < 40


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
