"""Hand-over to another engine, as real processes, with every way in which one can fail."""

import signal
from pathlib import Path

import pytest

import chess
from harness import PATIENCE, Gui, find, heard, lives, scripted, wait_for

OUT_OF_BOOK = "position startpos moves a2a3 a7a5 h2h3 h7h5"


def assert_legal(output):
    board = chess.Board()
    for move in [*OUT_OF_BOOK.split()[3:], output[-1].split()[1]]:
        assert board.push_uci(move)


def reports(output):
    return [line for line in output if line.startswith("info string the engine")]


def test_options_are_listed_once_and_forwarded():
    with Gui("--engine", scripted()) as gui:
        listed = gui.ask("uci", "uciok")
        settings = ["Pawn Value value 120", "hash value 8", "Hash value 8", "Clear Hash", "Ponder value true"]
        gui.ask("".join(f"setoption name {setting}\n" for setting in settings) + "isready", "readyok")
    names = [line.split(" name ")[1].split(" type ")[0] for line in listed if line.startswith("option")]
    assert len(names) == len(set(names))
    assert "UCI_Chess960" in names
    assert "option name Book Type type combo default minimal var minimal var varied" in listed
    assert [line.removeprefix("setoption name ") for line in heard() if line.startswith("setoption")] == [
        "OwnBook value false",
        "Pawn Value value 120",
        "Hash value 8",
        "Clear Hash",
        "Ponder value true",
    ]


def test_a_value_outside_the_delegates_range_is_reported():
    with Gui("--engine", find("stockfish")) as gui:
        gui.ask("uci", "uciok")
        assert gui.ask("setoption name Skill Level value 3\nisready", "readyok") == ["readyok"]
        said = gui.ask("setoption name Skill Level value 30\nisready\nisready", "readyok") + gui.ask("", "readyok")
    assert any("Skill Level is from 0 to 20" in line for line in said)


def test_our_rating_reaches_the_delegate_within_its_range_and_overrules_its_own_setting_while_it_is_on():
    with Gui("--engine", scripted("rated")) as gui:
        gui.ask("setoption name EngineOptions value UCI_LimitStrength=true;UCI_Elo=2000\nisready", "readyok")
        gui.ask("setoption name UCI_LimitStrength value false\nsetoption name UCI_Elo value 900\nisready", "readyok")
        said = gui.ask("setoption name UCI_LimitStrength value true\nisready", "readyok")
        gui.ask("setoption name UCI_LimitStrength value false\nisready", "readyok")
    assert "the engine plays at UCI_Elo 1350" in said[0]
    values = [line.split()[-1] for line in heard() if line.startswith("setoption name UCI_")]
    assert values == ["true", "2000", "true", "1350", "false", "true", "2000"]


def test_a_delegate_without_a_rating_is_named():
    with Gui("--engine", scripted()) as gui:
        assert "has no UCI_Elo" in "".join(gui.ask("setoption name UCI_LimitStrength value true\nisready", "readyok"))


def test_it_gets_canonical_moves_and_the_guis_limits_and_its_info_is_relayed():
    with Gui() as gui:
        options = f"setoption name EngineOptions value Hash=4;Nope=1\nsetoption name Engine value {scripted()}\nisready"
        assert "`Nope`" in gui.ask(options, "readyok")[0]
        assert gui.ask(options, "readyok") == ["readyok"]
        assert "info string book: " in gui.ask("position startpos\ngo", "bestmove")[-3]
        moves = "E2E4 a7a6 g1f3 a6a5 f1c4 a5a4 e1h1"
        output = gui.ask(f"position startpos moves {moves}\ngo wtime 9000 btime 9000 movestogo 300 depth 999", "best")
    assert "info depth 9 seldepth 256 score cp +30 wdl 1 2 997  pv a4a3" in output
    assert output[-1] == "bestmove a4a3"
    assert "setoption name Hash value 4" in heard()
    assert len(lives()) == 1
    assert [line for line in heard() if line.startswith(("position", "go"))] == [
        "position startpos moves e2e4 a7a6 g1f3 a6a5 f1c4 a5a4 e1g1",
        "go wtime 9000 btime 9000 movestogo 300 depth 999",
    ]


@pytest.mark.parametrize("fault", ["crash", "hang", "flood", "junk", "endless", "illegal", "none-move"])
def test_a_fault_is_reported_covered_and_followed_by_a_restart(fault):
    with Gui("--engine", scripted(fault)) as gui:
        gui.ask("setoption name Hash value 8\nisready", "readyok")
        output = gui.ask(f"{OUT_OF_BOOK}\ngo wtime 1500 btime 1500", "bestmove")
        assert_legal(output)
        wait_for(lambda: len(lives()) == 2)
        output += gui.ask("isready", "readyok") + gui.ask("go depth 5", "bestmove")
        assert not Path(f"/proc/{lives()[0]}").exists()
    assert len(reports(output)) == (2 if fault == "junk" else 1)
    assert output[-1] == "bestmove a1a2"
    assert heard().count("setoption name Hash value 8") == 2


def test_a_crash_quotes_standard_error_and_the_status():
    with Gui("--engine", scripted("unlinked", 9)) as gui:
        [report] = reports(gui.ask("uci", "uciok"))
    assert "libcudnn.so.9" in report
    assert "127" in report


def test_much_on_standard_error_does_not_block_it():
    with Gui("--engine", scripted("noisy")) as gui:
        output = gui.ask(f"ucinewgame\n{OUT_OF_BOOK}\ngo depth 1", "bestmove")
    assert not reports(output)
    assert output[-1] == "bestmove a1a2"


def test_relative_paths_in_its_options_start_from_our_folder():
    Path("syzygy").mkdir()
    Path("engines").mkdir()
    Path(scripted()).rename("engines/fish")
    with Gui("--engine", "engines/fish") as gui:
        output = gui.ask("setoption name SyzygyPath value ./syzygy/\nisready", "readyok")
    assert "info string tablebases found: True" in output


def test_a_position_longer_than_its_pipe_arrives_whole():
    position = "position startpos moves " + "g1f3 g8f6 f3g1 f6g8 " * 4900 + "a2a3"
    with Gui("--engine", scripted("busy")) as gui:
        gui.ask("setoption name OwnBook value false\nucinewgame\nisready", "readyok")
        output = gui.ask(f"{position}\ngo depth 1\nisready", "readyok")
        Path("go on").touch()
        output += gui.ask("", "bestmove")
    assert not reports(output)
    assert heard()[-2:] == [position, "go depth 1"]


@pytest.mark.parametrize("engine", ["missing", "mute"])
def test_an_engine_that_never_starts_is_reported_once(engine):
    with Gui("--engine", "no/such/engine" if engine == "missing" else scripted("mute", 9)) as gui:
        output = gui.ask("uci", "uciok") + gui.ask("isready", "readyok")
        assert len(reports(output)) == 1
        assert_legal(gui.ask(f"{OUT_OF_BOOK}\ngo wtime 500 btime 500", "bestmove"))


def test_restarts_are_bounded():
    with Gui("--engine", scripted("crash", 99)) as gui:
        for _ in range(12):
            gui.ask("isready", "readyok")
            assert_legal(gui.ask(f"{OUT_OF_BOOK}\ngo depth 1", "bestmove"))
    assert len(lives()) == 6


@pytest.mark.parametrize("ending", ["quit", "end of input", "SIGTERM"])
def test_no_child_outlives_us(ending):
    with Gui("--engine", scripted("hang", 9)) as gui:
        gui.ask("isready", "readyok")
        gui.send("go infinite")
        wait_for(lambda: "go infinite" in heard())
        if ending == "quit":
            gui.send("quit")
        elif ending == "end of input":
            gui.process.stdin.close()
        else:
            gui.process.send_signal(signal.SIGTERM)
        gui.process.wait(PATIENCE)
    assert not [pid for pid in lives() if Path(f"/proc/{pid}").exists()]


def test_stockfish_with_a_mate_in_sight_is_no_flood():
    with Gui("--engine", find("stockfish"), "--engine-option", "MultiPV=100") as gui:
        for _ in range(7):
            lines = gui.ask("position fen k7/8/1K5Q/2Q5/5Q2/8/1R4R1/8 w - - 0 1\ngo depth 245", "bestmove")
            assert len(lines) > 20_000
            assert not any("built-in" in line for line in lines)


def test_each_game_gives_an_engine_that_has_failed_too_often_another_start():
    with Gui("--engine", scripted("crash", 6)) as gui:
        search = "position startpos moves h2h4 a7a5 h4h5 a5a4\ngo depth 1"
        assert any("too often" in line for _ in range(6) for line in gui.ask(search, "bestmove"))
        assert "seldepth 256" in "".join(gui.ask(f"ucinewgame\n{search}", "bestmove"))


def test_stockfish_refuses_a_set_up_move_that_loses_a_piece_and_allows_a_sound_one():
    with Gui("--engine", find("stockfish")) as gui:
        gui.ask("setoption name Opening value Italian\nisready", "readyok")
        moves = "e2e4 e7e5 f1c4 g8f6 d1f3 b8c6 g1e2 f8c5 b1c3 d7d6 d2d3 a7a6"
        refused = gui.ask(f"position startpos moves {moves} c3d5\ngo depth 10", "bestmove")
        allowed = gui.ask("position startpos moves e2e4 e7e5 a2a3 b8c6 h2h3 g8f6 d2d3 f8c5 b1c3 a7a6 g1f3\ngo", "best")
    assert "info string out of book: the engine refuses the set-up's O-O" in refused
    assert refused[-1].split()[1] != "e8g8"
    assert allowed[-3].startswith("info string book")
