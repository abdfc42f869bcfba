"""The notices in a release's archive."""

import runpy
from pathlib import Path

from harness import ROOT

notice = runpy.run_path(str(ROOT / ".ci" / "release.py"))["notice"]


def crate(licence):
    manifest = str(Path("Cargo.toml").absolute())
    facts = {"name": "bare", "version": "1.0.0", "authors": ["Ann Lee"], "repository": None}
    return facts | {"license": licence, "manifest_path": manifest}


def test_a_crate_without_a_licence_file_gets_the_mit_text_if_that_is_its_licence():
    assert "Copyright (c) Ann Lee\n\nPermission is hereby granted" in notice(crate("Zlib OR Apache-2.0 OR MIT"))
    assert "Permission" not in notice(crate("BSL-1.0"))
    Path("LICENSE").write_text("Its own words")
    assert notice(crate("MIT")).endswith("Its own words")
