"""docanalyze fonts"""

from __future__ import annotations

import sys
from pathlib import Path

import click

from docanalysis.cli import options, say
from docanalysis.errors import InputError, UsageError


@click.group(context_settings=options.SETTINGS)
def command() -> None:
    """Identify, list and index fonts."""


@command.command()
@click.argument("image")
@click.option("--text", help="What the image says. Without it the image is read, or matched by its shapes alone.")
@click.option("--top", type=click.IntRange(1), default=5, help="How many faces to give. Default: 5.")
@options.fonts
@click.option(
    "-o",
    "--output",
    type=Path,
    metavar="SHEET.png",
    help="Draw the image above the same text in each match that is at hand.",
)
def identify(image: str, text: str | None, top: int, fonts: tuple[str, ...], output: Path | None) -> None:
    """Name the font in an IMAGE of a word or a few lines."""
    from docanalysis.cli.targets import refuse_clashes, writing
    from docanalysis.fonts.search import identify_font
    from docanalysis.fonts.search.sheet import draw_sheet

    if output and output.suffix.lower() != ".png":
        raise UsageError(f"{output}: the sheet is a PNG file, so its name has to end in .png")
    refuse_clashes([image], [(image, output)])
    source = sys.stdin.buffer.read() if image == "-" else image
    matches = identify_font(source, text, top, fonts)
    for match in matches:
        also = f"also {', '.join(match.aliases[:3])}{', …' * (len(match.aliases) > 3)}" if match.aliases else ""
        click.echo(f"{match.p:.3f}\t{match.face}\t{match.source}\t{also}".rstrip())
    if output:
        sheet = draw_sheet(source, text, matches)
        with writing(output) as file:
            sheet.save(file, "PNG")


@command.command("list")
@click.argument("catalogue", required=False, type=Path)
@click.option(
    "--text-faces", is_flag=True, help="The built-in faces that pages are read with, instead of the search index."
)
def list_faces(catalogue: Path | None, text_faces: bool) -> None:
    """List the faces of a CATALOGUE, or of the built-in search index: face, family and source."""
    from docanalysis.fonts.catalogue import shipped_catalogue
    from docanalysis.fonts.library import open_fonts
    from docanalysis.fonts.search.index import shipped_index

    faces = (
        next(open_fonts([catalogue])).index.listings
        if catalogue
        else shipped_catalogue().entries
        if text_faces
        else shipped_index().listings
    )
    click.echo("\n".join(sorted((f"{one.face}\t{one.family}\t{one.source}" for one in faces), key=str.casefold)))


@command.command()
@click.argument("paths", nargs=-1, required=True, type=Path, metavar="DIR...")
@click.option("-o", "--output", required=True, type=Path, metavar="MY.catalogue")
def build(paths: tuple[Path, ...], output: Path) -> None:
    """Index TTF, OTF, TTC, Type 1 and variable fonts, for use with --fonts."""
    from docanalysis.batch.pools import own_process
    from docanalysis.cli.targets import refuse_clashes, writing
    from docanalysis.fonts.faces import font_files
    from docanalysis.fonts.library import Library, faces_in

    own_process()
    files = list(dict.fromkeys(font_files(paths)))
    refuse_clashes(map(str, files), [("the catalogue", output)])
    with click.progressbar(
        files, label="font files", show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        parts = [Library([face]).computed() for face in faces_in(bar, lambda error: say(f"skipped {error}"))]
    if not parts:
        raise InputError(f"{', '.join(map(str, paths))}: no usable font files")
    with writing(output) as file:
        Library.joined(parts).write(file)
    say(f"{output}: {len(parts)} faces")
