"""A tale type as a catalogue prints it, and the episodes of its summary."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

_CODE = re.compile(r"\b[A-Z]\d+(?:\.\d+)*")
_CITATION = re.compile(r"\s*\[([^\[\]]*\b[A-Z]\d[^\[\]]*)\]")
_RELATED = re.compile(r"\b[Cc]f\b")
_TYPE = r"\d+[A-Z]*\**"
#: Remarks about the catalogue, which tell nothing of the story.
_REMARKS = re.compile(
    r"\((?:including the previous|previously|cf\.|see)\b[^()]*(?:\([^()]*\)[^()]*)*\)\.?"
    rf"|\b(?:cf\.|see)(?: also| esp\.)? types? {_TYPE}(?:(?:,? and |, |\W){_TYPE})*\.?"
    r"|\bmiscellaneous type\."
    r"|\bthis (?:tale|type|anecdote) exists[^:.]*(?:forms?\.|:)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(
    r"(?<!\bSt)(?<!\be\.g)(?<!\b[Cc]f)(?<!\bi\.e)(?<!\besp)(?<!\bMrs)(?<!\bMr)"
    r"""[.!?]['"”’)]*(?:\s*\[[^\]]*\]\.?)?\s+(?=['"“‘(]*[^\Wa-z\d]|\(\d\))"""
    r"|[。！？](?:\s*\[[^\]]*\])?"
    r"|\s(?=\(\d+\) [A-Z])"
)
_FORM = re.compile(r"\((\d+)\)\s*")
_VARIANT = re.compile(r"\(?In (?:\S+ ){1,4}?(?:variants?|versions?)\b,?\s*")
_ASIDE = re.compile(r"\s*\([^()]*\)")
_TRADITIONS = re.compile(r"(?:^|;)\s*([^\W\d][^:;\d]*):")
_LONGEST_TITLE = 14  # In words. A longer title is the first sentence of the story.


@dataclass(frozen=True)
class Episode:
    """A sentence of a summary, with the motifs cited in it. `related` holds those cited after "cf."."""

    text: str
    motifs: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    form: int = 0  # The alternative tellings of a type are numbered from 0.
    optional: bool = False  # Only some variants have it.

    @property
    def gist(self) -> str:
        """The sentence without its alternatives in parentheses, which blur it for an encoder."""
        return _without_asides(_VARIANT.sub("", self.text))


@dataclass(frozen=True)
class TaleType:
    """The summary may cite motifs as Uther does, in square brackets after their episode: "[S31, cf. L55]"."""

    code: str
    title: str
    summary: str = ""
    motifs: Sequence[str] = ()  # Motifs that are listed apart from the summary.
    traditions: int = 0  # In how many traditions the type is recorded, or 0 if that is not known.

    @cached_property
    def episodes(self) -> tuple[Episode, ...]:
        """The title counts as the first episode where it cites a motif or is all that is told."""
        told = _episodes(self.summary)
        if not told or _CITATION.search(self.title) or len(self.title.split()) > _LONGEST_TITLE:
            told = _episodes(self.title) + told
        return tuple(told)

    @property
    def name(self) -> str:
        """The title without motifs and former titles."""
        return _ASIDE.sub("", _without_asides(_CITATION.sub("", self.title)))

    @cached_property
    def all_motifs(self) -> tuple[str, ...]:
        """The type's own motifs in story order, each once."""
        return tuple(dict.fromkeys([*(code for each in self.episodes for code in each.motifs), *self.motifs]))

    @property
    def related_motifs(self) -> tuple[str, ...]:
        related = dict.fromkeys(code for each in self.episodes for code in each.related)
        return tuple(code for code in related if code not in self.all_motifs)


def count_traditions(provenance: str) -> int:
    """Count the peoples in a list of variants such as "Irish: Briggs 1970; Italian, Sardinian: Cirese"."""
    return sum(len(names.split(",")) for names in _TRADITIONS.findall(provenance))


def mend_title(title: str, summary: str) -> tuple[str, str]:
    """Mend an entry that was cut into title and summary at its first full stop, as in the ATU's table."""
    summary = "" if summary == "NA" else summary
    if re.search(r"\b(?:St|Mrs?|Dr|Cf)$", title):
        rest, _, summary = summary.partition(". ")
        title = f"{title}. {rest}".strip()
    if title.count("[") > title.count("]") or title.count("(") > title.count(")"):
        if rest_of_brackets := re.match(r"[^\])]*[\])]", summary):
            title, summary = f"{title}.{rest_of_brackets[0]}", summary[rest_of_brackets.end() :]
    elif title.startswith("'") and re.match(r"'(?: |$)", summary):
        title, summary = f"{title}'", summary[1:]
    return title, summary.lstrip(". ")


def _without_asides(text: str) -> str:
    short = _ASIDE.sub("", _ASIDE.sub("", text)).strip()
    return short if len(short) > 12 or not text.startswith("(") else text.strip("() ")


def _sentences(summary: str) -> Iterator[str]:
    text = " ".join(_REMARKS.sub(" ", summary).split())
    cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return (text[start:end].strip() for start, end in pairwise(cuts))


def _episodes(summary: str) -> list[Episode]:
    found: list[Episode] = []
    form, optional = 0, False
    for sentence in _sentences(summary):
        if numbered := _FORM.match(sentence):
            sentence, optional = sentence[numbered.end() :], False
        if numbered or _VARIANT.match(sentence):
            form += bool(found)
        optional = optional or bool(_VARIANT.match(sentence))
        own: tuple[str, ...] = ()
        related: tuple[str, ...] = ()
        for citation in _CITATION.findall(sentence):
            first, *rest = _RELATED.split(citation)
            own += tuple(_CODE.findall(first))
            related += tuple(_CODE.findall(" ".join(rest)))
        text = _CITATION.sub("", sentence).strip()
        if len(re.findall(r"\w", text)) > 3:
            found.append(Episode(text, own, related, form, optional))
        elif found:
            found[-1] = replace(found[-1], motifs=found[-1].motifs + own, related=found[-1].related + related)
    return found
