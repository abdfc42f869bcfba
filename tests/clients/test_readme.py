"""The README's examples, run as they stand."""

import os
import re
import subprocess
from pathlib import Path

from harness import ROOT, TABIYA, find, random_games, write_games


def test_console_examples_print_what_they_show():
    """In a `console` block, `$` starts a command, and the lines below it appear in its output."""
    write_games("games.pgn", random_games(50, 10))
    path = os.pathsep.join([str(Path(TABIYA).parent), str(Path(find("stockfish")).parent), os.environ["PATH"]])
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    examples = [example.splitlines() for block in blocks for example in re.split(r"(?m)^\$ ", block)[1:]]
    assert len(examples) >= 8
    for command, *shown in examples:
        shell = ["bash", "-o", "pipefail", "-c", f"{{ {command}\n}} 2>&1"]
        ran = subprocess.run(
            shell, env={**os.environ, "PATH": path}, input="", capture_output=True, text=True, check=False
        )
        assert ran.returncode == 0, ran.stdout
        assert all(line.removesuffix("...") in ran.stdout for line in shown), ran.stdout


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", ROOT / "openings" / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
