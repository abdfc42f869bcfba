"""The programs under test, and ways to drive them."""

import json
import os
import queue
import random
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import chess.pgn

import chess

ROOT = Path(__file__).resolve().parents[2]
TABIYA = os.environ.get("TABIYA", str(ROOT / "target" / "release" / "tabiya"))
GNUCHESS_BOOK = "/usr/share/games/gnuchess/book.bin"
# Only so that a hang fails the test.
PATIENCE = 60


def find(program):
    path = shutil.which(program) or shutil.which(program, path="/usr/games")
    assert path, f"{program} is not installed"
    return path


def tabiya(*arguments, status=0, **options):
    # Only so that a hang fails the test.
    options.setdefault("timeout", 5 * PATIENCE)
    ran = subprocess.run([TABIYA, *map(str, arguments)], capture_output=True, text=True, check=False, **options)
    assert ran.returncode == status, ran.stderr
    return ran


def probe(*arguments):
    return json.loads(tabiya("probe", "--json", *arguments).stdout)


def scripted(fault="none", times=1):
    """A delegate that misbehaves in its first `times` lives, at a path with a blank in it."""
    path = Path("my engine").absolute()
    script = Path(__file__).with_name("scripted_engine.py")
    path.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{script}" {fault} {times}\n')
    path.chmod(0o755)
    return str(path)


def heard():
    """What the scripted delegate has been told, with `start PID` for each life."""
    log = Path("heard.log")
    return log.read_text().splitlines() if log.exists() else []


def lives():
    return [int(line.split()[1]) for line in heard() if line.startswith("start ")]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def random_games(count, plies, seed=1, choices=3):
    """Seeded games whose openings overlap, as real ones do."""
    rng = random.Random(seed)
    for _ in range(count):
        board = chess.Board()
        while board.ply() < plies and (moves := sorted(board.legal_moves, key=lambda m: -m.to_square % 7)):
            board.push(rng.choice(moves[:choices]))
        game = chess.pgn.Game.from_board(board)
        game.headers["Result"] = rng.choice(["1-0", "0-1", "1/2-1/2", "*"])
        yield game


def write_games(path, games):
    Path(path).write_text("".join(f"{game}\n\n" for game in games))


def read_games(path):
    with open(path, encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert not any(game.errors for game in games)
    return games


class Gui:
    """Speaks raw UCI, where python-chess would be too well behaved."""

    def __init__(self, *arguments):
        self.process = subprocess.Popen([TABIYA, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [self.lines.put(line.rstrip("\n")) for line in self.process.stdout]).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(PATIENCE)

    def send(self, lines):
        self.process.stdin.write(lines + "\n")
        self.process.stdin.flush()

    def ask(self, lines, until):
        self.send(lines)
        output = [self.lines.get(timeout=PATIENCE)]
        while not output[-1].startswith(until):
            output.append(self.lines.get(timeout=PATIENCE))
        return output
