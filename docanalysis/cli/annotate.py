"""docanalyze annotate"""

from __future__ import annotations

from pathlib import Path

import click

from docanalysis.cli import options


@click.command(context_settings=options.SETTINGS, no_args_is_help=True)
@click.argument("ocr_file")
@click.option("--image", required=True, help="The scan that the file describes.")
@options.output
@options.dpi
@options.fonts
def command(ocr_file: str, image: str, output: str, dpi: float | None, fonts: tuple[str, ...]) -> None:
    """Add fonts and styles to an OCR_FILE in ALTO, PAGE or hOCR. All else in it is kept."""
    from docanalysis.analyzer import Analyzer
    from docanalysis.annotation import annotate
    from docanalysis.batch.pools import own_process
    from docanalysis.cli.targets import refuse_clashes, writing

    own_process()
    path = None if output == "-" else Path(output)
    refuse_clashes([ocr_file, image], [(ocr_file, path)])
    annotated = annotate(ocr_file, image, Analyzer(fonts, dpi=dpi))
    with writing(path) as file:
        file.write(annotated)
