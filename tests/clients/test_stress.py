"""Kills, full disks, endless input and long runs."""

import gzip
import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

import chess
from harness import PATIENCE, TABIYA, Gui, find, tabiya

MB = 1 << 20


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and path.name != ".lock"}


def jobs():
    """Commands that replace a file, each with that file."""
    tabiya("export", "--opening", "french", "-o", "lines/")
    Path("games.pgn").write_text(tabiya("export", "-o", "-").stdout.replace("*", "1-0") * 4)
    Path("book.bin").write_bytes(b"the old book")
    return [
        (["add", "new", "--moves", "e4 e6 a3", "--library", "lines"], Path("lines/Fre2")),
        (["build", "games.pgn", "-o", "book.bin", "--memory", "1M"], Path("book.bin")),
        (["annotate", "--library", "lines", "--games", "games.pgn"], Path("lines/book.tbk")),
    ]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_kill_leaves_the_old_file_or_the_new(how):
    rng = random.Random(1)
    for command, target in jobs():
        old, started = target.read_bytes(), time.monotonic()
        tabiya(*command)
        duration, new, names = time.monotonic() - started, target.read_bytes(), set(files())
        assert old != new
        for _ in range(40):
            target.write_bytes(old)
            with subprocess.Popen([TABIYA, *command], stderr=subprocess.DEVNULL) as process:
                time.sleep(rng.uniform(0, 1.2 * duration))
                process.send_signal(how)
            assert target.read_bytes() in (old, new)
            # Only SIGKILL can leave a hidden file: a lock, or a copy that was about to be renamed. The next write
            # removes both.
            left = set(files()) ^ names
            assert all(how == signal.SIGKILL and path.name.startswith(".") for path in left)
        target.write_bytes(old)
        tabiya(*command)
        assert set(files()) == names


def test_a_write_that_fails_changes_nothing():
    def full_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    for command, _ in jobs():
        before = files()
        assert "cannot write" in tabiya(*command, status=74, preexec_fn=full_disk, restore_signals=False).stderr
        assert files() == before


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2000 * MB, 2000 * MB))


BUILD = "build big -o book.bin"
OVERSIZED = {
    "comment": (lambda: b"1. e4 {" + b"x" * 200 * MB + b"} e5", [BUILD, "classify big", "import big"]),
    "line": (lambda: b"e2e4" * 50 * MB, [BUILD, "list --library big", "probe --board big", "replay najdorf"]),
    "nesting": (lambda: b"1. e4 " + b"(1. d4 " * 1_000_000, [BUILD, f"{BUILD} --repertoire both", "import big"]),
    "blanks": (lambda: gzip.compress(b"\n" * 16 * MB) * 1000, [BUILD]),
    "games": (lambda: gzip.compress(b'[Event "?"]\n\n1. e4 *\n\n' * MB) * 1000, [BUILD]),
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_input_past_a_limit_is_refused(kind):
    content, commands = OVERSIZED[kind]
    Path("big").write_bytes(content())
    for command in commands:
        with open("big") as big:
            refusal = tabiya(*command.split(), status=65, stdin=big, preexec_fn=capped, timeout=PATIENCE).stderr
        assert "over the limit" in refusal
    os.remove("big")


def test_an_endless_uci_line_is_refused_and_play_goes_on():
    output = tabiya(input="x" * 200 * MB + "\ngo\n", preexec_fn=capped).stdout
    assert "over the limit" in output
    assert "bestmove" in output


def test_a_million_commands_leave_memory_flat():
    round_ = ["ucinewgame", "setoption name Opening value french", "position startpos moves e2e4", "go", "stop"]
    round_ += ["position startpos moves e2e4 xx", "debug off", "setoption name BookDepth value 99", "nonsense", "uci"]
    with Gui() as gui:

        def resident_after(rounds):
            for _ in range(rounds // 100):
                gui.ask("\n".join(round_ * 100) + "\nisready", "readyok")
            return int(Path(f"/proc/{gui.process.pid}/statm").read_text().split()[1]) * resource.getpagesize()

        assert -resident_after(5000) + resident_after(95_000) < MB


def test_a_delegate_killed_at_random_moments_never_costs_a_move():
    rng, kills = random.Random(1), 0
    with Gui("--engine", find("stockfish")) as gui:
        for _ in range(8):
            board = chess.Board()
            gui.ask("setoption name OwnBook value false\nucinewgame\nisready", "readyok")
            while board.ply() < 20 and not board.is_game_over():
                gui.send(f"position fen {board.fen()}\ngo wtime 1000 btime 1000")
                if board.ply() and rng.random() < 0.2:
                    time.sleep(rng.uniform(0, 0.03))
                    kills += subprocess.run(["pkill", "-KILL", "-P", str(gui.process.pid)], check=False).returncode == 0
                assert board.push_uci(gui.ask("", "bestmove")[-1].split()[1])
    assert kills > 15
