"""`.tbk` books and `grow`, judged by python-chess, Stockfish and a reader written from the manual."""

import collections
import resource
import shutil
import signal
import subprocess
import zlib
from pathlib import Path

import chess.engine
import chess.polyglot
import pytest

import chess
import tbk
from harness import (
    GNUCHESS_BOOK,
    TABIYA,
    Gui,
    find,
    heard,
    probe,
    random_games,
    scripted,
    tabiya,
    wait_for,
    write_games,
)

THIN = "1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0\n" * 3 + "1. e4 e5 2. Nf3 f6 3. a3 1-0\n1. d4 d5 2. c4 e6 1/2-1/2\n"


def build(games=THIN, name="book.tbk", *flags):
    Path("games.pgn").write_text(games)
    tabiya("build", "games.pgn", "-o", name, "--min-games", 1, *flags)


def grow(*flags, book="book.tbk", nodes=3000):
    return tabiya("grow", book, "--engine", find("stockfish"), "--nodes", nodes, *flags).stderr


def moves(after="", book="book.tbk"):
    """Beside an empty library, since the bundled one would lend its values."""
    Path("bare").mkdir(exist_ok=True)
    return {move["san"]: move for move in probe("--book", book, "--library", "bare", "--moves", after)["moves"]}


def evaluations(book="book.tbk"):
    """Without the engines' numbers, which each file gives out anew."""
    records = tbk.Book(book).records().items()
    return {key: record["evaluation"] | {"engine number": None} for key, record in records if record["evaluation"]}


def test_a_tbk_holds_the_results_that_python_chess_counts():
    games = list(random_games(600, 30))
    write_games("games.pgn", games)
    tabiya("build", "games.pgn", "-o", "book.tbk", "--min-games", 1)
    expected = collections.defaultdict(lambda: [0, 0, 0])
    for game in games:
        board, seen = game.board(), {}
        outcome = {"1-0": 0, "0-1": 2}.get(game.headers["Result"], 1)
        for move in game.mainline_moves():
            seen[chess.polyglot.zobrist_hash(board), tbk.packed(board, move)] = outcome if board.turn else 2 - outcome
            board.push(move)
        for place, index in seen.items():
            expected[place][index] += 1
    book = tbk.Book("book.tbk")
    found = {(key, mv): list(facts["results"]) for key, r in book.records().items() for mv, facts in r["moves"].items()}
    assert found == expected
    assert (book.moves, len(book.index) > 128) == (len(expected), True)
    assert book.find(chess.polyglot.zobrist_hash(chess.Board()))["moves"]


def test_a_grown_book_is_not_built_over_and_takes_new_games_by_merge():
    build()
    grow("--positions", 20)
    before = moves("")["e4"]
    Path("new.pgn").write_text("1. e4 e5 1-0\n")
    assert "has been grown" in tabiya("build", "new.pgn", "--min-games", 1, "-o", "book.tbk", status=2).stderr
    tabiya("build", "new.pgn", "--min-games", 1, "-o", "new.tbk")
    tabiya("merge", "book.tbk", "new.tbk", "--mode", "sum", "-o", "book.tbk")
    after = moves("")["e4"]
    assert before["eval"] is not None
    assert (after["games"], after["eval"]) == (before["games"] + 1, before["eval"])


def test_it_evaluates_punishes_extends_and_backs_up():
    build()
    assert " 0 are still to evaluate" in grow("--positions", 150, nodes=20_000)
    damiano = moves("e4 e5 Nf3")["f6"]
    assert not damiano["playable"]
    assert damiano["line"][:2] in (["f7f6", "f3e5"], ["f7f6", "f1c4"], ["f7f6", "d2d4"])
    assert moves("e4 e5 Nf3 Nc6 Bb5")
    assert any(move["source"] == "engine" for move in moves("e4").values())
    assert abs(moves()["e4"]["eval"] + max(move["eval"] for move in moves("e4").values())) < 30
    assert {search["engine"] for search in evaluations().values()} == set(tbk.Book("book.tbk").engines)
    assert tbk.Book("book.tbk").engines[0].startswith("Stockfish")


@pytest.mark.parametrize(("rare_score", "expected"), [(-28, "e7e5"), (-10, "c7c5"), (-60, "e7e5")])
def test_strongest_takes_a_rare_move_only_for_a_clear_lead(rare_score, expected):
    build("1. e4 e5 1-0\n" * 50 + "1. e4 c5 1-0\n")
    Path("scores.pgn").write_text(f"1. e4 e5 {{[%eval 30,16]}} (1... c5 {{[%eval {-rare_score},16]}}) *")
    tabiya("grow", "book.tbk", "--evals", "scores.pgn")
    with Gui("--book", "book.tbk") as gui:
        info = gui.ask("setoption name BookPolicy value strongest\nposition startpos moves e2e4\ngo", "bestmove")[-2]
    figures = "score cp -30 nodes 50" if expected == "e7e5" else f"score cp {rare_score} nodes 1"
    assert info == f"info depth 1 multipv 1 {figures} pv {expected}"


def test_it_first_searches_the_other_replies_where_the_one_is_refuted():
    build("1. e4 e5 2. Qh5 g6 1-0\n1. d4 d5 1-0\n")
    games = "1. e4 e5 2. Qh5 g6 {+0.20/20 1s} *\n\n1. e4 e5 2. Qh5 g6 3. Qxe5+ {+4.50/20 1s} *"
    Path("scores.pgn").write_text(games)
    assert "1 for a move outside the book" in grow("--evals", "scores.pgn", "--positions", 1, nodes=20_000)
    assert next(iter(moves("e4 e5 Qh5"))) in ("Nc6", "d6", "Qe7")


def test_a_budget_extends_the_main_line_before_it_evaluates_the_ends_of_rare_games():
    write_games("rare.pgn", random_games(100, 30))
    build(Path("rare.pgn").read_text() + "1. e4 e5 2. Nf3 Nc6 1/2-1/2\n" * 10_000)
    grow("--positions", 200)
    line = f"1. e4 e5 2. Nf3 Nc6 3. {next(iter(moves('1. e4 e5 2. Nf3 Nc6')))}"
    assert not moves(line)
    grow("--positions", 10)
    assert moves(line)


def test_a_few_more_nodes_do_not_spend_a_budget_on_the_same_positions_again():
    write_games("rare.pgn", random_games(100, 30))
    build(Path("rare.pgn").read_text())
    grow("--positions", 200)
    before = len(evaluations())
    grow("--positions", 20, nodes=3100)
    assert len(evaluations()) >= before + 15


def test_shallow_never_replaces_deep_and_no_score_erases_one():
    build()
    grow(nodes=5000)
    deep = evaluations()
    grow("--positions", 40, nodes=500)
    assert deep.items() <= evaluations().items()
    before = Path("book.tbk").read_bytes()
    ran = tabiya("grow", "book.tbk", "--engine", scripted("scoreless", 99), "--replace-evaluations", status=65)
    assert "no scores" in ran.stderr
    assert Path("book.tbk").read_bytes() == before


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_run_loses_nothing(how):
    write_games("games.pgn", random_games(10, 10))
    tabiya("build", "games.pgn", "-o", "book.tbk", "--min-games", 1)
    command = ["grow", "book.tbk", "--engine", scripted("stalling", 99), "--threads", "1"]

    def searches():
        return sum(line == "go nodes 777" for line in heard())

    with subprocess.Popen([TABIYA, *command, "--nodes", "777"]) as interrupted:
        wait_for(lambda: searches() > 20)
        assert "another job" in tabiya("edit", "book.tbk", "--set", "e4=1", status=65).stderr
        interrupted.send_signal(how)
    Path("go on").touch()
    assert "taken over" in tabiya(*command).stderr
    assert len(evaluations()) <= searches() <= len(evaluations()) + 1
    assert {search["nodes"] for search in evaluations().values()} == {777}
    assert not Path("book.tbk.journal").exists()


def test_a_crashing_engine_is_restarted():
    build()
    ran = tabiya("grow", "book.tbk", "--engine", scripted("crash", 2), "--threads", 1)
    assert " 0 are still to evaluate" in ran.stderr


def test_books_grown_apart_join_without_counting_their_games_twice():
    build()
    shutil.copy("book.tbk", "other.tbk")
    grow("--opening", "ruy lopez", "--positions", 30)
    grow("--opening", "queen's gambit", "--positions", 30, book="other.tbk")
    assert moves("d4 d5")["c4"]["eval"] is None
    assert moves("e4 e5 Nf3 Nc6", "other.tbk")["Bb5"]["eval"] is None
    for mode in ("sum", "first"):
        tabiya("merge", "book.tbk", "other.tbk", "--mode", mode, "-o", "joined.tbk")
        assert [moves("", "joined.tbk")[san]["games"] for san in ("e4", "d4")] == [4, 1]
        assert evaluations("joined.tbk") == evaluations() | evaluations("other.tbk")
        assert all(move["eval"] is not None for move in moves("", "joined.tbk").values())
    assert "does not reach" in tabiya("grow", "book.tbk", "--engine", scripted(), "--opening", "dutch", status=1).stderr


def test_an_opening_that_only_the_engines_move_leads_to_has_its_own_position_searched():
    build()
    grow()
    line = "e4 e5 Nf3 Nc6 Bb5"
    line += " " + next(iter(moves(line)))
    grow("--opening", line, "--positions", 40, nodes=20000)
    assert probe("--book", "book.tbk", "--moves", line)["search"]["nodes"] >= 20000


def test_it_respects_what_was_set_by_hand():
    build()
    tabiya("edit", "book.tbk", "--moves", "e4 e5 Nf3", "--set", "f6=9", "--set", "Ba3=1")
    tabiya("edit", "book.tbk", "--moves", "e4 e5", "--remove", "Nf3", "-o", "without.tbk")
    grow("--positions", 150)
    grow("--positions", 150, book="without.tbk")
    assert {san: (move["weight"], move["playable"]) for san, move in moves("e4 e5 Nf3").items()} == {
        "f6": (9, True),
        "Nc6": (3, True),
        "Ba3": (1, True),
    }
    assert "Nf3" not in moves("e4 e5", "without.tbk")
    assert "is -" in tabiya("check", "book.tbk").stdout.split("2. Nf3 Ba3  (")[1]


def test_a_one_colour_book_grows_too():
    build(THIN, "book.tbk", "--color", "black")
    grow()
    assert moves("e4 e5 Nf3")["Nc6"]["eval"] > moves("e4 e5 Nf3")["f6"]["eval"]


def test_memory_to_probe_does_not_grow_with_the_book():
    tabiya("merge", "library", GNUCHESS_BOOK, "--mode", "sum", "-o", "book.tbk")
    assert Path("book.tbk").stat().st_size > 4 << 20
    with chess.engine.SimpleEngine.popen_uci([TABIYA, "--book", "book.tbk"]) as engine:
        assert engine.play(chess.Board(), chess.engine.Limit(depth=1), info=chess.engine.INFO_ALL).info["nodes"] > 1000
        with open(f"/proc/{engine.transport.get_pid()}/io") as counters:
            assert int(counters.readline().split()[1]) < 1 << 20


def test_an_engine_that_ignores_nodes_spoils_no_other_engines_work():
    build()
    grow("--positions", 5)
    before = evaluations()
    ran = tabiya("grow", "book.tbk", "--engine", find("ethereal-chess"), "--nodes", 900_000)
    assert "evaluated by Stockfish" in ran.stderr
    assert "far short" in ran.stderr
    shallow = [search for search in evaluations().values() if search["engine"].startswith("Ethereal")]
    assert shallow
    assert all(search["nodes"] < 10_000 for search in shallow)
    assert before.items() <= evaluations().items()
    assert tabiya("grow", "book.tbk", "--engine", find("ethereal-chess")).stderr.count("\n0 searches") == 1
    grow()
    assert all(search["engine"].startswith("Stockfish") for search in evaluations().values())


def test_scores_without_a_search_neither_overrule_a_book_nor_make_a_suite():
    tabiya("build", "-", "--min-games", 1, "-o", "book.tbk", input="1. e4 c5 1-0\n")
    tabiya("grow", "book.tbk", "--engine", find("stockfish"), "--nodes", 20_000, "--positions", 2, "--threads", 1)
    before = moves("")["e4"]["eval"]
    ethereal = ["--engine", find("ethereal-chess"), "--threads", 1]
    tabiya("grow", "book.tbk", *ethereal, "--positions", 150)
    assert abs(moves("")["e4"]["eval"] - before) < 10
    ran = tabiya("suite", "--count", 20, "--plies", 8, "--eval=-20..20", *ethereal, "-o", "suite.epd", status=65)
    assert "ignores `go nodes`" in ran.stderr


def test_another_engines_whole_searches_are_replaced_only_on_request():
    build()
    grow()
    before = evaluations()
    tabiya("grow", "book.tbk", "--engine", scripted(), "--nodes", 10**9)
    assert before.items() <= evaluations().items()
    tabiya("grow", "book.tbk", "--engine", scripted(), "--replace-evaluations")
    assert {search["engine"] for search in evaluations().values()} == {"Scripted"}


def test_a_position_that_always_crashes_the_engine_stops_no_run():
    games = "1. e4 e5 1-0\n\n1. d4 1-0\n"
    tabiya("build", "-", "--min-games", 1, "-o", "book.tbk", input=games)
    for _ in range(2):
        ran = tabiya("grow", "book.tbk", "--engine", scripted("allergic", 1000), "--threads", 1)
        assert "that position is left without an evaluation" in ran.stderr
        assert moves("")["e4"]["eval"] is not None
    assert "working UCI engine" in tabiya("grow", "book.tbk", "--engine", scripted("crash", 1000), status=65).stderr


def test_an_engine_that_does_not_stop_is_stopped():
    build()
    tabiya("grow", "book.tbk", "--engine", scripted("unstoppable", 1000), "--positions", 3)
    assert [search["nodes"] for search in evaluations().values()] == [9_000_000] * 3


def test_engine_options_reach_the_engine_and_multipv_is_ours():
    build()
    Path("net.pb").touch()
    options = ["--engine-option", "hash=8", "--engine-option", "SyzygyPath=net.pb", "--engine-option", "MultiPV=5"]
    tabiya("grow", "book.tbk", "--engine", scripted(), "--positions", 1, "--threads", 1, *options)
    told = [line.removeprefix("setoption name ") for line in heard()]
    assert {"Hash value 8", f"SyzygyPath value {Path('net.pb').absolute()}"} <= set(told)
    assert [line for line in told if line.startswith("MultiPV")][-1] == "MultiPV value 1"
    ran = tabiya("grow", "book.tbk", "--engine", scripted(), "--engine-option", "Weights=x", status=2)
    assert "no option `Weights`" in ran.stderr


def test_it_prepares_for_another_books_opponents_without_playing_their_moves():
    build("1. e4 e5 2. Nf3 1-0\n")
    Path("club.pgn").write_text("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# *")
    grow("--against", "club.pgn", nodes=20_000)
    assert "Qh5" not in moves("e4 e5")
    assert next(iter(moves("e4 e5 Qh5 Nc6 Bc4"))) in ("g6", "Qe7", "Qf6")
    assert moves("e4 e5 Qh5 Nc6 Bc4 Nf6")["Qxf7#"]["mate"] == 1


def test_an_engine_replaces_only_the_imported_evaluations_that_are_shallower():
    build("1. e4 1-0\n1. d4 1-0\n")
    Path("scored.pgn").write_text("1. e4 {[%eval 3.00,5]} (1. d4 {[%eval 0.25,40]}) *")
    assert "do not compare" not in grow("--evals", "scored.pgn", nodes=20_000)
    sources = [probe("--book", "book.tbk", "--moves", move)["search"]["source"] for move in ["e4", "d4"]]
    assert sources[0].startswith("Stockfish")
    assert sources[1] == "scored.pgn"


@pytest.mark.parametrize("extension", ["tbk", "bin"])
def test_more_parts_merge_than_files_may_be_open(extension):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    build(THIN, f"part.{extension}")
    parts = [shutil.copy(f"part.{extension}", f"{number}.{extension}") for number in range(300)]
    tabiya("merge", *parts, "--mode", "sum", "-o", f"all.{extension}", preexec_fn=limit)
    assert moves(book=f"all.{extension}")["e4"]["weight"] == 300 * moves(book=f"part.{extension}")["e4"]["weight"]


def test_a_journal_keeps_the_search_of_a_position_that_only_opponents_reach():
    build("1. e4 1-0\n")
    board = chess.Board()
    for san in ["a3", "a6", "b3", "b6"]:
        board.push_san(san)
    entry = f"all {chess.polyglot.zobrist_hash(board):016x} 031c cp 28 900 900"
    lines = [f"{line} {zlib.crc32(line.encode()):08x}\n" for line in ["run 900 Fish", entry]]
    Path("book.tbk.journal").write_text("tabiya-journal 2\n" + "".join(lines))
    assert moves("a3 a6 b3 b6")["e4"]["eval"] == 28


def test_a_later_run_does_not_play_into_a_position_that_was_prepared_for_opponents():
    build("1. e4 e5 1-0\n")
    Path("club.pgn").write_text("1. e3 e6 2. e4 e5 3. Ba6 bxa6 *")
    Path("club.epd").write_text("rnbqkbnr/pppp1ppp/B7/4p3/4P3/8/PPPP1PPP/RNBQK1NR b KQkq - bm Nxa6; ce 500;")
    for _ in range(2):
        tabiya("grow", "book.tbk", "--evals", "club.epd", "--against", "club.pgn")
    assert list(moves("e4 e5 Ba6")) == ["Nxa6"]
    assert not moves("e4 e5")
