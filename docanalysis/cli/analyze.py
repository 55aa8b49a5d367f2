"""The main job's command line."""

from __future__ import annotations

from typing import Any

import click

from docanalysis import __version__
from docanalysis.cli import options


@click.command(context_settings=options.SETTINGS, no_args_is_help=True)
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@options.outputs
@options.format
@click.option("--pages", metavar="3-10,15", help="Only these pages of each document.")
@options.dpi
@options.fonts
@click.option(
    "--detail",
    type=click.Choice(["words", "glyphs"]),
    default="words",
    help="'glyphs' adds glyphs and ranked alternatives.",
)
@click.option(
    "--strategy", type=click.Choice(["cooperative", "a-priori", "a-posteriori"]), default="cooperative",
    help="How font recognition and reading work together.",
)  # fmt: skip
@click.option("--explain", is_flag=True, help="Show each round's proposals, confirmations and rejections.")
@click.option(
    "--reader", type=click.Choice(["network", "tesseract"]), default="network", help="'tesseract' reads other scripts."
)
@click.option("--lang", metavar="CODES", help="Tesseract's languages, such as rus+eng. The built-in reader needs none.")
@click.option("-j", "--jobs", type=click.IntRange(1), help="Worker processes. Default: one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
@click.version_option(__version__, message="docanalyze %(version)s")
def command(
    inputs: tuple[str, ...],
    outputs: tuple[str, ...],
    format: str | None,
    pages: str | None,
    jobs: int | None,
    scheduler: str | None,
    **analyzer_options: Any,
) -> int:
    """Read printed pages, with their fonts. An INPUT is an image, a PDF, a folder of them, or - for standard input.

    \b
    Other commands, each with its own --help:
      docanalyze convert      a saved result to other formats
      docanalyze references   a bibliography to BibTeX, CSL-JSON or RIS
      docanalyze annotate     add styles to existing ALTO, PAGE or hOCR
      docanalyze fonts        identify, list and index fonts
    """
    from docanalysis.analyzer import Analyzer
    from docanalysis.cli.run import Run

    return Run(inputs, outputs, format, pages).execute(Analyzer(**analyzer_options).settings, jobs, scheduler)
