"""Signals and files that must neither end nor hang the engine."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from harness import PATIENCE, TABIYA, Gui, heard, lives, scripted, tabiya, wait_for

INTERRUPTED = 130


def start_ignoring(ignored, *arguments):
    """As nohup starts a program, or a shell one in the background."""
    command = ["sh", "-c", f'trap "" {ignored.name.removeprefix("SIG")}; exec "$@"', "sh", TABIYA, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)


@pytest.mark.parametrize("ignored", [signal.SIGHUP, signal.SIGINT])
def test_an_ignored_signal_stays_ignored(ignored):
    with start_ignoring(ignored) as engine:
        for _ in range(20):
            engine.stdin.write("isready\n")
            assert engine.stdout.readline() == "readyok\n"
            engine.send_signal(ignored)
        engine.stdin.write("quit\n")
        assert engine.wait(PATIENCE) == 0


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("command", [[], ["annotate", "--library", "lines", "--threads", "1"]])
def test_under_nohup_other_signals_still_clean_up(command, ending):
    tabiya("add", "only", "--moves", "e4", "--library", "lines")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # The tests may run in the background.
    with start_ignoring(signal.SIGHUP, *command, "--engine", scripted("hang", 9)) as process:
        signal.signal(signal.SIGINT, previous)
        process.stdin.write("go infinite\n")
        wait_for(lambda: any(line.startswith("go") for line in heard()))
        process.send_signal(ending)
        assert process.wait(PATIENCE) == INTERRUPTED
    assert not [pid for pid in lives() if Path(f"/proc/{pid}").exists()]


@pytest.mark.parametrize("book", ["-", "pipe.epd", "pipe.pgn", "pipe.bin"])
def test_genfens_refuses_a_book_that_could_hang_it(book):
    if book != "-":
        os.mkfifo(book)
    with Gui() as gui:
        output = gui.ask(f"genfens 1 seed 1 book {book}\nisready", "readyok")
    assert "must be an ordinary file" in output[0]
