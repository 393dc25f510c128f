"""Tales with stand-off labels as TEI XML, which reads back unchanged."""

import re
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape, quoteattr

from motifs.models import Tale
from motifs.tales.records import LabelRecord, metadata_text, page_starts_text, printable

_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(-[A-Za-z0-9]{1,8})*")
_RESTRICTED = '<availability status="restricted"><p/></availability>'
_SCHEME = (
    '<encodingDesc><classDecl><taxonomy xml:id="tmi"><bibl>Stith Thompson, Motif-Index of Folk-Literature'
    '</bibl></taxonomy><taxonomy xml:id="atu"><bibl>Tale types</bibl></taxonomy>'
    "</classDecl></encodingDesc>"
)


def _text(value: str) -> str:
    # A parser would turn a bare carriage return into a line feed, and shift every offset after it.
    return escape(printable(value), {"\r": "&#13;"})


def _file_description(title: str, publication: str, middle: str, source: str) -> str:
    return (
        f"<fileDesc><titleStmt><title>{_text(title)}</title></titleStmt>"
        f"<publicationStmt><authority>Kataribe</authority>{publication}</publicationStmt>{middle}"
        f"<sourceDesc><p>{_text(source)}</p></sourceDesc></fileDesc>"
    )


def write(tales: Iterable[tuple[Tale, list[LabelRecord]]]) -> Iterator[bytes]:
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">\n'
        f"<teiHeader>{_file_description('Tales and their motifs', '', '', '')}{_SCHEME}</teiHeader>\n"
    ).encode()
    number = 0
    for number, (tale, labels) in enumerate(tales, 1):
        yield _document(f"tale{number}", tale, labels).encode()
    if not number:  # The schema wants a corpus to hold something.
        empty = _file_description("No tales", "", "", "")
        yield f"<TEI><teiHeader>{empty}</teiHeader><text><body><p/></body></text></TEI>\n".encode()
    yield b"</teiCorpus>\n"


def _document(key: str, tale: Tale, labels: list[LabelRecord]) -> str:
    notes = "".join(_note(name, tale.metadata[name]) for name in sorted(tale.metadata))
    notes += _element("note", tale.pages, ' type="pages"')
    notes += _element("note", page_starts_text(tale.page_starts), ' type="page-starts"')
    series = f'<seriesStmt><title type="collection">{_text(tale.collection.name)}</title></seriesStmt>'
    description = _file_description(
        tale.title,
        f'<idno type="tale">{_text(tale.identifier)}</idno>' + _RESTRICTED * tale.restricted,
        series + (notes and f"<notesStmt>{notes}</notesStmt>"),
        tale.source,
    )
    waiting = "".join(f"<term>{_text(code)}</term>" for code in tale.unknown_codes.splitlines())
    keywords = waiting and f'<keywords scheme="#tmi">{waiting}</keywords>'
    keywords += tale.genre and f'<keywords><term type="genre">{_text(tale.genre)}</term></keywords>'
    profile = _telling(tale) + (keywords and f"<textClass>{keywords}</textClass>")
    language = f' xml:lang="{tale.language}"' if _LANGUAGE_TAG.fullmatch(tale.language) else ""
    if tale.language and not language:
        profile += f'<langUsage><language ident="und">{_text(tale.language)}</language></langUsage>'
    description += profile and f"<profileDesc>{profile}</profileDesc>"
    spans = "".join(_span(key, label) for label in labels)
    stand_off = spans and f'<standOff><spanGrp type="motifs">\n{spans}</spanGrp></standOff>\n'
    maker = tale.translated_by and f" n={quoteattr(printable(tale.translated_by))}"
    translation = tale.translation and (
        f'<div type="translation" xml:lang="en"{maker}>'
        f'<ab xml:id="{key}-translation" xml:space="preserve">{_text(tale.translation)}</ab></div>\n'
    )
    return (
        f"<TEI>\n<teiHeader>{description}</teiHeader>\n{stand_off}<text{language}><body>\n"
        f'<div type="original"><ab xml:id="{key}" xml:space="preserve">{_text(tale.text)}</ab></div>\n'
        f"{translation}</body></text>\n</TEI>\n"
    )


def _element(tag: str, text: str, attributes: str = "") -> str:
    return text and f"<{tag}{attributes}>{_text(text)}</{tag}>"


def _telling(tale: Tale) -> str:
    """Return where, when, by whom and to whom the tale was told."""
    first, _, last = tale.date_understood.partition("/")
    when = f' notBefore="{first}" notAfter="{last}"' if last else first and f' when="{first}"'
    creation = _element("placeName", tale.place) + _element("date", tale.date, when)
    people = "".join(
        f'<person role="{role}">{name}</person>'
        for role in ("narrator", "collector")
        if (name := _element("persName", getattr(tale, role)))
    )
    return (creation and f"<creation>{creation}</creation>") + (
        people and f"<particDesc>{people}</particDesc>"
    )


def _note(name: str, value: object) -> str:
    subtype = "" if isinstance(value, str) else ' subtype="json"'
    return (
        f'<note type="metadata"{subtype} n={quoteattr(printable(name))}>{_text(metadata_text(value))}</note>'
    )


def _span(key: str, label: LabelRecord) -> str:
    key += "-translation" if label.part == "translation" else ""
    target = f"string-range({key},{label.start},{int(label.end) - int(label.start)})" if label.end else key
    inner = [
        label.passage and f'<note type="passage">{_text(label.passage)}</note>',
        label.reviewer and f"<name>{_text(label.reviewer)}</name>",
        f'<date when="{label.decided}"/>',
        label.settles and f'<note type="settles">{label.settles}</note>',
        label.blind and f'<note type="blind">{label.blind}</note>',
        label.replaced and f'<note type="replaced">{label.replaced}</note>',
        label.comment and f'<note type="comment">{_text(label.comment)}</note>',
        label.local and f'<note type="local-motif">{_text(label.caption)}</note>',
    ]
    doubt = label.doubtful and ' cert="low"'
    return (
        f'<span target="#{target}" n="{label.motif}" type="{label.verdict}" subtype="{label.origin}"{doubt}>'
        f"{''.join(inner)}</span>\n"
    )
