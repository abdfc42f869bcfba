"""The examples and links of the README and the manual.

In a `console` block, `$ ` starts a command, which a trailing backslash continues. The lines below it must be lines of
its output, in that order; `...` at the end of one matches anything. A command must succeed, unless `$ echo $?` follows
and shows its status. The commands of a page run in order in one folder, which starts with the files of `inputs`.
"""

import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import chess.pgn
import chess.polyglot
import pytest

import chess
from harness import GNUCHESS_BOOK, PATIENCE, ROOT, TABIYA, find, write_games

PAGES = [ROOT / "README.md", ROOT / "openings" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PLAYERS = ["Novak, Anna", "Petrov, Boris", "Wei, Chen", "Okafor, Dara", "Lind, Erik", "Rossi, Flavia"]
RESULTS = ["1-0", "1/2-1/2", "0-1"]


def page_name(page):
    return str(page.relative_to(ROOT))


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text())


def examples(page):
    """Each command of the page, with the lines that it shows."""
    found = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")))
    return [(command, output.splitlines()) for command, output in found]


def opening(book, rng, plies):
    """A game that follows GNU Chess's book, so that a change to the bundled book leaves the inputs as they are."""
    board = chess.Board()
    while board.ply() < plies and (entries := list(book.find_all(board))):
        board.push(rng.choices(entries, [entry.weight for entry in entries])[0].move)
    return board


def club_games(book, rng, count):
    for _ in range(count):
        game = chess.pgn.Game.from_board(opening(book, rng, 20))
        game.headers["Date"] = f"{rng.randint(2015, 2025)}.??.??"
        for side, player in zip(["White", "Black"], rng.sample(PLAYERS, 2), strict=True):
            game.headers[side] = player
            game.headers[f"{side}Elo"] = str(rng.randint(1900, 2600))
        game.headers["Result"] = rng.choices(RESULTS, [35, 37, 28])[0]
        yield game


def match_games(book, rng, rounds):
    """Pairs of games with their book moves marked, as fastchess writes them. `new` is the stronger engine."""
    for number in range(1, rounds + 1):
        board = opening(book, rng, 12)
        for white, black, odds in [("new", "old", [40, 45, 15]), ("old", "new", [25, 45, 30])]:
            game = chess.pgn.Game.from_board(board)
            game.headers.update(Round=str(number), White=white, Black=black, Result=rng.choices(RESULTS, odds)[0])
            for node in game.mainline():
                node.comment = "book"
            yield game


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """A folder with the files that the examples read."""
    folder = tmp_path_factory.mktemp("inputs")
    shutil.copytree(Path(__file__).with_name("samples"), folder, dirs_exist_ok=True)
    with chess.polyglot.open_reader(GNUCHESS_BOOK) as book:
        write_games(folder / "games.pgn", club_games(book, random.Random(1), 1000))
        write_games(folder / "january.pgn", club_games(book, random.Random(2), 100))
        write_games(folder / "match.pgn", match_games(book, random.Random(3), 100))
    return folder


def run(command):
    path = os.pathsep.join([str(Path(TABIYA).parent), str(Path(find("stockfish")).parent), os.environ["PATH"]])
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        env={**os.environ, "PATH": path},
        input="",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=PATIENCE,
        check=False,
    )


def first_missing(shown, output):
    """The first shown line that the output lacks, or has out of order."""
    printed = iter(output.splitlines())
    for line in shown:
        if line == "...":
            continue
        pattern = re.escape(line[:-3]) + ".*" if line.endswith("...") else re.escape(line.rstrip()) + " *"
        if not any(re.fullmatch(pattern, candidate) for candidate in printed):
            return line
    return None


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=page_name)
def test_console_examples_print_what_they_show(page, inputs):
    shutil.copytree(inputs, ".", dirs_exist_ok=True)
    pending = examples(page)
    while pending:
        command, shown = pending.pop(0)
        status = int(pending.pop(0)[1][0]) if pending and pending[0][0] == "echo $?" else 0
        ran = run(command)
        assert ran.returncode == status, f"$ {command}\n{ran.stdout}"
        assert first_missing(shown, ran.stdout) is None, f"$ {command}\n{ran.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_no_example_is_overlooked(page):
    """A prompt in another kind of block, or in an indented one, would never be run."""
    assert len(re.findall(r"(?m)^\s*\$ ", page.read_text())) == len(examples(page))
    assert page.read_text().count("```console") == sum(block.startswith("$ ") for block in blocks(page, "console"))


def test_the_python_example_of_the_tbk_page_runs():
    [script] = blocks(ROOT / "docs" / "tbk.md", "python")
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "benches")}
    assert run("tabiya export -o book.tbk").returncode == 0
    subprocess.run([sys.executable, "-B", "-c", script], env=environment, check=True)


def anchors(page):
    """The names that GitHub gives to the page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=page_name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
