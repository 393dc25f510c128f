"""The characters of a text that are read: not readings, editors' notes or line breaks inside a sentence."""

import re
from collections.abc import Iterator

_KANJI = "㐀-鿿々〆ヶ※\U00020000-\U0003ffff"
# The notation is that of Aozora Bunko, whose files explain it between two rules and end with their source.
_ASIDES = re.compile(
    r"^-{20,}\s*【テキスト中に現れる記号について】(?s:.*?)^-{20,}|^底本：(?s:.*)|［＃[^［］\n]*］"
    rf"|(?<=[{_KANJI}］A-Za-zＡ-ｚ])《[^《》\n]{{1,40}}》|《[ぁ-ゞァ-ヾ／＼″]+》|[｜|](?=[^｜|《\n]{{1,40}}《)"
    rf"|(?<=[{_KANJI}])[（(][ぁ-ゖー]+[）)]|[\u200b\u00ad]",
    re.MULTILINE,
)
_LINE = re.compile("([^\r\n\u2028]*)(\r\n|[\r\n\u2028]|$)")
_FINISHED = re.compile("[。．！？!?」』）]$")
_UNFINISHED = re.compile("[はがをにへともので、，て]$")
_CONTINUATION = re.compile("[はがをにへとものでっ、。」]")
_LONGEST_WRAPPED = 300


def places(text: str) -> list[int]:
    """Return the offsets of the characters to read."""
    kept = _outside([found.span() for found in _ASIDES.finditer(text)], len(text))
    bare = "".join(text[at] for at in kept)
    return [kept[at] for at in _outside(list(_breaks_in_sentences(bare)), len(bare))]


def _outside(spans: list[tuple[int, int]], length: int) -> list[int]:
    dropped = {at for start, end in spans for at in range(start, end)}
    return [at for at in range(length) if at not in dropped]


def _breaks_in_sentences(text: str) -> Iterator[tuple[int, int]]:
    """Yield each line break inside a sentence, with the spaces around it."""
    lines = list(_LINE.finditer(text))
    for at, line in enumerate(lines[:-1]):
        following = lines[at + 1]
        opens = not at or not lines[at - 1][1].strip()
        ahead = text[following.start() : following.start() + _LONGEST_WRAPPED]
        if _runs_on(line[1].strip(), following[1], ahead, opens):
            yield line.start() + len(line[1].rstrip()), following.end(1) - len(following[1].lstrip())


def _runs_on(line: str, following: str, ahead: str, opens_paragraph: bool) -> bool:
    """Return whether a sentence goes on in the next line.

    Headings, lists and verse also lack a full stop, and their lines stay apart.
    """
    if not line or not following.strip():
        return False
    if _FINISHED.search(line):
        return line.endswith(("」", "』")) and bool(re.match("と[、言い思聞答叫]|って", following.lstrip()))
    if _UNFINISHED.search(line) or following.lstrip()[0] in "を、。」":
        return True
    if following[0] in "　「『" or not re.match(r"(?:(?!\n\s*\n)[^。．！？!?])*[。．！？!?]", ahead):
        return False
    if opens_paragraph and len(line) < 20 and not re.search("[はがをに、。]", line):
        return bool(_CONTINUATION.match(following))
    new_topic = re.match("[^ぁ-ゖ、。]+は", following) and re.search("(た|だ|ます|です|ない)$", line)
    return not new_topic
