"""docanalyze convert"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import click

from docanalysis.cli import options
from docanalysis.document import Page


def _with_scans(pages: Iterable[Page], source: str) -> Iterator[Page]:
    """Let the HTML report show the scans, where the files that the result names still exist."""
    from docanalysis.sources import Scan

    starts: dict[str, int] = {}
    for page in pages:
        first = starts.setdefault(page.source, page.number) if page.source else 1
        page.scan = Scan(page.source or source, page.number - first)
        yield page


@click.command(context_settings=options.SETTINGS, no_args_is_help=True)
@click.argument("result")
@options.outputs
@options.format
def command(result: str, outputs: tuple[str, ...], format: str | None) -> None:
    """Write a saved RESULT (XML, or - for standard input) in other formats, without analysing the image again."""
    from docanalysis.cli.targets import refuse_clashes, targets_for, write_all
    from docanalysis.formats.native_reader import stream

    targets = targets_for(outputs, format, result)
    refuse_clashes([result], [(result, target.path) for target in targets])
    with options.opened(result) as file:
        source, pages = stream(file, result)
        write_all(
            source, _with_scans(pages, source) if any(target.format == "html" for target in targets) else pages, targets
        )
