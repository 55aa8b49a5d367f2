"""docanalyze references"""

from __future__ import annotations

import codecs
import importlib
import io
import os
import re
from pathlib import Path

import click

from docanalysis.cli import options, say
from docanalysis.document import Reference
from docanalysis.errors import InputError, UsageError

WRITERS = {"bib": "bibtex", "json": "csl", "ris": "ris"}


def _from_scan(source: str | bytes, pages: str | None) -> tuple[list[Reference], int]:
    from docanalysis.analyzer import Analyzer
    from docanalysis.batch.pools import own_process, usable_cores, workers
    from docanalysis.cli.run import PARTIAL_FAILURE

    own_process()
    references, status = [], 0
    with workers(usable_cores(), None) as (executor, _):
        for page in Analyzer(detail="words").pages(source, pages, executor):
            references += [block.reference for block in page.blocks if block.reference]
            if page.error:
                say(page.error)
                status = PARTIAL_FAILURE
    return references, status


def _from_text(data: bytes, name: str) -> list[Reference]:
    from docanalysis.references import parse_list
    from docanalysis.structure.entries import split_text
    from docanalysis.structure.hyphens import Joiner

    try:
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: neither an image, a PDF, a result nor text in UTF-8: save text as UTF-8") from error
    text = re.sub(r"[\x00-\x08\x0e-\x1f]", "", text)
    joiner = Joiner(text.split())
    return parse_list([joiner.running(entry) for entry in split_text(text)])


def _read(name: str, pages: str | None) -> tuple[list[Reference], int]:
    from docanalysis.formats.native_reader import stream
    from docanalysis.sources import is_page_file

    if os.path.isdir(name) or (os.path.isfile(name) and is_page_file(name)):
        return _from_scan(name, pages)
    with options.opened(name) as file:
        data = file.read()
    if not os.path.isfile(name) and is_page_file(data):
        return _from_scan(data, pages)
    if data.lstrip(codecs.BOM_UTF8 + b" \t\r\n").startswith((b"<?xml", b"<document")):
        return [
            block.reference for page in stream(io.BytesIO(data), name)[1] for block in page.blocks if block.reference
        ], 0
    return _from_text(data, name), 0


@click.command(context_settings=options.SETTINGS, no_args_is_help=True)
@click.argument("source", metavar="INPUT")
@options.output
@click.option(
    "--format",
    type=click.Choice(list(WRITERS)),
    help="BibTeX, CSL-JSON or RIS, if the output's name doesn't say. Default: bib.",
)
@click.option("--pages", metavar="3-10,15", help="Only these pages of a scan.")
def command(source: str, output: str, format: str | None, pages: str | None) -> int:
    """Extract the references of a scan, a result XML or a text file."""
    from docanalysis.cli.targets import refuse_clashes, writing

    path = None if output == "-" else Path(output)
    if (format := format or (path.suffix[1:].lower() if path else "bib")) not in WRITERS:
        raise UsageError(f"{output}: the extension is none of {', '.join(WRITERS)}: give --format")
    refuse_clashes([source], [(source, path)])
    references, status = _read(source, pages)
    if not references:
        raise InputError(f"{source}: no references were found")
    with writing(path) as file:
        importlib.import_module(f"docanalysis.formats.{WRITERS[format]}").write(references, file)
    return status
