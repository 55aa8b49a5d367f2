"""Every Latin face in Debian's font packages."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from docanalysis.errors import InputError
from docanalysis.fonts.faces import SUFFIXES, Face

# cm-super has to be installed: its files are empty until then.
NAMED = (
    "texlive-fonts-extra texlive-fonts-recommended cm-super cm-super-minimal xfonts-scalable fonts-noto-extra".split()
)
LARGEST = 25_000_000  # bytes; larger packages that aren't installed are for Chinese, Japanese and Korean, or emoji


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout


def fetch(folder: Path) -> None:
    """Unpack the packages below `folder`. For one that is installed a list of its files is written instead."""
    names = [line.split()[0] for line in _output("apt-cache", "search", "-n", "^(fonts|ttf|t1)-").splitlines()] + NAMED
    folder.mkdir(parents=True, exist_ok=True)
    records = (
        dict(line.split(": ", 1) for line in record.splitlines() if ": " in line)
        for record in _output("apt-cache", "show", "--no-all-versions", *names).strip().split("\n\n")
    )
    wanted = []
    for record in records:
        name = record["Package"]
        if files := _output("dpkg", "-L", name):
            (folder / f"{name}.installed").write_text(files)
        elif (name in NAMED or int(record["Size"]) < LARGEST) and not (folder / name).exists():
            wanted.append(name)
    subprocess.run(["apt-get", "download", "-qq", *wanted], cwd=folder, check=bool(wanted))
    for archive in folder.glob("*.deb"):
        subprocess.run(["dpkg-deb", "-x", archive, folder / archive.name.split("_")[0]], check=True)
        archive.unlink()


def debian_faces(folder: Path) -> Iterator[tuple[Face, str, str]]:
    """Each face with its package and its file's path within that."""
    for item in sorted(folder.iterdir()):
        if item.suffix == ".pickle":
            continue
        root = item if item.is_dir() else Path("/")
        for path in sorted(item.rglob("*")) if item.is_dir() else map(Path, item.read_text().splitlines()):
            if path.suffix.lower() in SUFFIXES and path.is_file() and not path.is_symlink():
                try:
                    yield from (
                        (face, item.name.removesuffix(".installed"), str(path.relative_to(root)))
                        for face in Face.all_in(path)
                    )
                except InputError:
                    continue


if __name__ == "__main__":
    fetch(Path(sys.argv[1]))
