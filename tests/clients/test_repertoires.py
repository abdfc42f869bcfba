"""A repertoire that the browser has saved, judged by python-chess."""

import fcntl
import io
import os
import pty
import random
import struct
import subprocess
import termios
import threading
from pathlib import Path

import chess.pgn
import pytest

import chess
from harness import PATIENCE, TABIYA

COMMENTS = ["", "", "", "Très (bien) ; 1-0", "[%cal Ge2e4] a long remark " * 5, '[Event "no tag"]']


def chapter(rng, number):
    game = chess.pgn.Game({"Event": f'Chapter \\"{number}\\"', "Annotator": "Réti", "Result": "*"})
    game.comments = ["An introduction"]
    nodes = [game.add_variation(chess.Move.from_uci("e2e4"))]
    for _ in range(150):
        parent = rng.choice(nodes[-8:])
        if moves := [move for move in parent.board().legal_moves if not parent.has_variation(move)]:
            node = parent.add_variation(rng.choice(moves), comment=rng.choice(COMMENTS).strip())
            node.nags.update(rng.sample([1, 5, 14, 132, 146], rng.randrange(3)))
            node.starting_comments = ["Or"] if node.starts_variation() and rng.random() < 0.2 else []
            nodes.append(node)
    return game


def facts(text):
    def tree(node):
        words = [" ".join(texts).split() for texts in (getattr(node, "starting_comments", []), node.comments)]
        return [node.move, node.nags, words, [tree(child) for child in node.variations]]

    file = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert not any(game.errors for game in games)
    return [[dict(game.headers), tree(game)] for game in games]


def browse(keys):
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    command = [TABIYA, "browse", "--book", "mine.pgn"]
    with subprocess.Popen(command, stdin=slave, stdout=slave, start_new_session=True) as process:
        screen = b""
        while b"Quit" not in screen:
            screen += os.read(master, 4096)
        threading.Thread(target=lambda: all(iter(lambda: os.read(master, 4096), b"")), daemon=True).start()
        os.write(master, keys.encode())
        assert process.wait(PATIENCE) == 0


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\n"), ("latin-1", "\r\n")])
def test_saving_keeps_every_tag_comment_mark_and_chapter(encoding, line_end):
    rng = random.Random(3)
    text = "".join(chapter(rng, number).accept(chess.pgn.StringExporter()) + "\n\n" for number in range(3))
    stored = text.replace("\n", line_end).encode(encoding)
    Path("mine.pgn").write_bytes(stored)
    browse("sq")
    assert Path("mine.pgn").read_bytes() == stored

    # Every chapter has 1.e4, so every one is written anew.
    browse("e4\r!3tCafé\rsq")
    expected = facts(text)
    for _, (_, _, _, [e4]) in expected:
        e4[1] = {3}
    expected[0][1][3][0][2][1] = ["Café"]
    assert facts(Path("mine.pgn").read_text(encoding)) == expected
    assert Path("mine.pgn.bak").read_bytes() == stored
