"""Options that several commands take."""

from __future__ import annotations

import click

from docanalysis.formats import MODULES

SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}

outputs = click.option(
    "-o", "--output", "outputs", multiple=True, metavar="OUT",
    help="A file (format by extension) or a folder/ (one result for each input). May be repeated. Default: standard output.",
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
