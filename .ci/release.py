"""Makes a release's archive for one target, with its checksum, in target/release-archives.

usage: python3 .ci/release.py TARGET [--test | --no-build]

TARGET is a Rust target, such as x86_64-pc-windows-msvc. --test also runs the tests on the binaries that are packed.
--no-build packs what is in target/TARGET/dist already.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ARCHIVES = ROOT / "target" / "release-archives"
NOTICE_NAMES = ("licen", "copying", "copyright", "notice", "unlicense")
# Debian's and Ubuntu's package musl-tools, which a musl build needs, brings it.
MUSL_NOTICE = Path("/usr/share/doc/musl/copyright")
# For crates that ship no licence file, as macOS's objc2 does.
MIT_TERMS = """\
Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.
"""

Package = dict[str, Any]


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def cargo(action: str, target: str) -> None:
    """Windows gets a static C runtime, so that it needs no redistributable. musl is static by default."""
    flags = {"RUSTFLAGS": "-C target-feature=+crt-static"} if "windows" in target else {}
    command = ["cargo", action, "--locked", "--profile", "dist", "--target", target]
    subprocess.run(command, cwd=ROOT, check=True, env=os.environ | flags)


def linked_packages(target: str) -> list[Package]:
    """Tabiya first, and then the crates whose code is in its binaries."""
    edges = ["--edges", "normal,no-proc-macro", "--prefix", "none"]
    tree = output_of("cargo", "tree", "--locked", "--target", target, *edges)
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = output_of("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", target)
    packages = [found for found in json.loads(metadata)["packages"] if f"{found['name']} v{found['version']}" in linked]
    return sorted(packages, key=lambda found: (found["name"] != "tabiya", found["name"]))


def notice(package: Package) -> str:
    """A crate's licence files, with those of any C library inside it."""
    folder = Path(package["manifest_path"]).parent
    paths = sorted([*folder.glob("*"), *folder.glob("*/*")])
    texts = [
        f"--- {path.relative_to(folder).as_posix()}\n{path.read_text(encoding='utf-8', errors='replace')}"
        for path in paths
        if path.is_file() and path.name.lower().startswith(NOTICE_NAMES) and path.suffix != ".rs"
    ]
    authors = ", ".join(package["authors"]) or "its authors"
    if not texts and "MIT" in package["license"]:
        texts = [f"--- MIT License\nCopyright (c) {authors}\n\n{MIT_TERMS}"]
    credits = f"{package['license']}; by {authors}; {package['repository']}"
    return "\n\n".join([f"===== {package['name']} {package['version']}: {credits}", *texts])


def gather(target: str, crates: list[Package], folder: Path) -> None:
    suffix = ".exe" if "windows" in target else ""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "docs", folder / "docs")
    for program in ("tabiya", "chess-init"):
        shutil.copy(ROOT / "target" / target / "dist" / f"{program}{suffix}", folder)
    for name in ("README.md", "CHANGELOG.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    notices = folder / "notices"
    notices.mkdir()
    shutil.copy(ROOT / "openings" / "NOTICE.md", notices / "books.md")
    (notices / "crates.txt").write_text("\n\n".join(map(notice, crates)), encoding="utf-8")
    sysroot = Path(output_of("rustc", "--print", "sysroot").strip())
    shutil.copy(sysroot / "share" / "doc" / "rust" / "COPYRIGHT-library.html", notices / "rust.html")
    if "musl" in target:
        shutil.copy(MUSL_NOTICE, notices / "musl.txt")


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--test"], ["--no-build"]):
        sys.exit(__doc__)
    target = sys.argv[1]
    tabiya, *crates = linked_packages(target)
    if os.environ.get("GITHUB_REF_TYPE") == "tag" and os.environ["GITHUB_REF_NAME"] != f"v{tabiya['version']}":
        sys.exit(f"the tag is not v{tabiya['version']}, the version in Cargo.toml")
    if "--no-build" not in sys.argv:
        cargo("test" if "--test" in sys.argv else "build", target)
    name = f"tabiya-{tabiya['version']}-{target}"
    gather(target, crates, ARCHIVES / name)
    archive = Path(shutil.make_archive(str(ARCHIVES / name), "zip" if "windows" in target else "gztar", ARCHIVES, name))
    shutil.rmtree(ARCHIVES / name)
    checksum = f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  {archive.name}\n"
    archive.with_name(f"{archive.name}.sha256").write_bytes(checksum.encode())
    print(archive)


if __name__ == "__main__":
    main()
