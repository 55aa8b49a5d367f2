"""Options that several commands take."""

from __future__ import annotations

import sys
from typing import BinaryIO

import click

from docanalysis.files import open_input
from docanalysis.formats import MODULES

SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}

outputs = click.option(
    "-o", "--output", "outputs", multiple=True, metavar="OUT",
    help="A file (format by extension) or a folder/ (one result for each input). May be repeated. Default: "
    "standard output.",
)  # fmt: skip
format = click.option(
    "--format",
    type=click.Choice(list(MODULES), case_sensitive=False),
    help="For outputs whose name doesn't say. Default: xml.",
)
fonts = click.option(
    "--fonts", multiple=True, metavar="PATH", help="Add font files, a folder of them, or a catalogue. May be repeated."
)
dpi = click.option("--dpi", type=float, help="The resolution, where the file's is missing or wrong.")
output = click.option("-o", "--output", default="-", metavar="OUT", help="The file to write. Default: standard output.")


def opened(name: str) -> BinaryIO:
    return sys.stdin.buffer if name == "-" else open_input(name)
