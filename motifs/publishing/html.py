"""The printed index as HTML that needs no server: one file, or a folder with a page for each tale."""

from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.template.loader import render_to_string

from motifs.publishing.edition import Edition


def _part(name: str, edition: Edition, **context: Any) -> bytes:
    return render_to_string(f"motifs/publishing/{name}.html", {"edition": edition, **context}).encode()


def write(edition: Edition, texts_apart: bool = False) -> Iterator[bytes]:
    types = edition.types()
    yield _part("opening", edition, title=edition.title)
    yield _part("contents", edition, types=types)
    for heading, entries in edition.chapters():
        yield _part("entries", edition, chapter=heading, entries=entries)
    if types:
        yield _part("entries", edition, entries=types)
    for place, listing in enumerate(edition.listings()):
        yield _part("tale", edition, listing=listing, first=not place, texts_apart=texts_apart)
    yield _part("closing", edition, credits=edition.credits())


def write_folder(edition: Edition) -> Iterator[bytes]:
    """Yield a zip archive. A browser opens its pages quickly however many tales there are."""
    credits = edition.credits()
    with TemporaryFile() as file:
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            archive.writestr("index.html", b"".join(write(edition, texts_apart=True)))
            for listing in edition.listings():
                page = (
                    _part("opening", edition, title=f"{listing.number}. {listing.tale.name}"),
                    _part("tale", edition, listing=listing, index="../index.html"),
                    _part("closing", edition, credits=credits),
                )
                archive.writestr(f"tales/{listing.number}.html", b"".join(page))
        file.seek(0)
        yield from iter(partial(file.read, 2**20), b"")
