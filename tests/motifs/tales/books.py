"""A small model-written book, set in several ways."""

import textwrap

from tests.motifs.helpers import docx

PREFACE = (
    "These tales were written to be split. Nobody ever told them, and they are printed here as they came."
)
NOTE = "Compare the older collections, where the ending differs."
TALES = {
    "The Rope to the Sky": [
        "A girl wept all night because the moon would not come down to play with her in the garden. Then she"
        " climbed a rope to the sky, and the wonderful people there gave her bread.",
        "On the gate was written:",
        "COME NO FURTHER",
        "So she threw a comb behind her in her flight, and came safely home before the cock crew.",
    ],
    "The Bear's Tail": [
        "The fox told the bear to fish with his tail through the ice, and the bear sat down and waited.",
        "In the morning he was frozen fast, and that is why he has had a short tail ever since that winter.",
    ],
    "The Ring in the Fish": [
        "A miller's wife dropped her ring into the river, and grieved for it for seven long years together.",
        "One day she cut open a pike for supper, and there lay the ring, as bright as on her wedding day.",
    ],
}


def as_text(heading, gap=2, notes=True):
    def section(title, *paragraphs):
        return "\n\n".join([title, *(textwrap.fill(each, 70) for each in paragraphs)])

    titles = [heading(number, title) for number, title in enumerate(TALES, 1)]
    sections = [
        "THREE TALES\n\nA model-written book",
        section("PREFACE", PREFACE),
        "CONTENTS\n\n" + "\n".join(" ".join(title.split()) for title in titles),
        *(section(title, *text) for title, text in zip(titles, TALES.values(), strict=True)),
        *(["NOTES"] if notes else []),
        *(section(title, NOTE) for title in titles),
    ]
    return ("\n" * (gap + 1)).join(sections)


def set_paragraph(text, paragraph="", run="", more=""):
    return f"<w:p><w:pPr>{paragraph}</w:pPr><w:r><w:rPr>{run}</w:rPr>{more}<w:t>{text}</w:t></w:r></w:p>"


def as_word(heading, **parts):
    sections = {"Preface": [PREFACE], **TALES, "Notes": [NOTE]}
    return docx(
        "".join(heading(title) + "".join(map(set_paragraph, text)) for title, text in sections.items()),
        **parts,
    )


def as_pdf(pages, outline=()):
    """A page lists its lines as (text, size, x, y), and the outline its entries as (title, page)."""
    first, marks = 5, 5 + 2 * len(pages)
    kids = " ".join(f"{first + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines 4 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
        f"<</First {marks} 0 R>>" if outline else "<<>>",
    ]
    for lines in pages:
        drawn = " ".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for text, size, x, y in lines)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 420 595]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream",
        ]
    for at, (title, page) in enumerate(outline, 1):
        following = f"/Next {marks + at} 0 R" if at < len(outline) else ""
        objects.append(f"<</Title({title})/Dest[{first + 2 * page} 0 R/Fit]{following}>>")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def printed(title_size):
    """Return pages of five lines from page 11 on, with a running head, and each tale on a new page."""
    pages = []
    for title, text in TALES.items():
        lines = [line for each in text for line in textwrap.wrap(each, 50, initial_indent="  ")]
        lines = "\n".join(lines).replace("the wonderful\n", "the wonder-\nful ").split("\n")
        set_lines = [(title, title_size), *((line, 10) for line in lines)]
        for start in range(0, len(set_lines), 4):
            rows = [
                (words.strip(), size, 50 + 6 * (len(words) - len(words.lstrip())), 500 - 12 * at)
                for at, (words, size) in enumerate(set_lines[start : start + 4])
            ]
            pages.append([("THREE TALES", 8, 180, 560), *rows, (str(len(pages) + 11), 8, 200, 40)])
    return pages
