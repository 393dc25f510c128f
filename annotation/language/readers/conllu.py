"""The lines of a CoNLL-U file, as trees in Japanese or English.

The conllu package reads the same files 12 times more slowly, and names no line when it fails.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from annotation.language.japanese.words import SCRIPT
from annotation.language.readers.lines import Line, OnSkip, numbered_lines, readable
from annotation.language.records import word_set
from kataribe.core.errors import InputError
from kataribe.core.sources import Source

_SAMPLE_SENTENCES = 200
_KANA = re.compile(r"[ぁ-ヺ]")
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(\S*)")
_GRAMMAR_TAGS = ("DET", "PRON", "ADP", "AUX", "CCONJ")
ENGLISH_GRAMMAR = word_set("""
    the a an this that these those my your his her its our their some any no all every each another i you
    he she it we they me him us them who what which there someone something everyone of to in on at for
    with from by into about as up out off down over under after before through be is are was were am been
    have has had do does did will would can could should may might must and or but 's
""")


@dataclass(slots=True, eq=False)
class Token:
    position: int
    text: str
    lemma: str
    upos: str
    xpos: str
    features: str
    relation: str
    misc: str
    head: "Token | None" = field(default=None, repr=False)
    children: list["Token"] = field(default_factory=list, repr=False)

    def dependents(self, *relations: str) -> list["Token"]:
        return [child for child in self.children if child.relation in relations]


class DependencyTree(NamedTuple):
    id: str
    tokens: list[Token]
    written: list[str]  # The words as the file has them, which name a use in every later import.


def sentences(source: Source, on_skip: OnSkip) -> Iterator[tuple[str, DependencyTree]]:
    """Yield each sentence with its language. One file may hold both."""
    trees = readable(source, _blocks(source), _tree, on_skip)
    sample = list(islice(trees, _SAMPLE_SENTENCES))
    others = [token for tree in sample if not _KANA.search(_text(tree)) for token in tree.tokens]
    mostly_japanese = len(others) * 2 < sum(len(tree.tokens) for tree in sample)
    if not mostly_japanese and not _is_english(others):
        raise InputError(
            "The corpus is neither Japanese nor English, the two languages supported.", source=source.name
        )
    script = SCRIPT if mostly_japanese else _KANA  # A Japanese headline may be all kanji.
    for tree in chain(sample, trees):
        yield "ja" if script.search(_text(tree)) else "en", tree


def _text(tree: DependencyTree) -> str:
    return "".join(tree.written)


def _is_english(tokens: list[Token]) -> bool:
    """Return whether the articles, pronouns and prepositions are English. CoNLL-U names no language."""
    words = [(unicodedata.normalize("NFKC", token.text).lower(), token.upos) for token in tokens]
    grammar = [word in ENGLISH_GRAMMAR for word, upos in words if upos in _GRAMMAR_TAGS]
    plain = [word.isascii() for word, _ in words if word.isalpha()]
    return sum(grammar) >= 0.6 * len(grammar) and sum(plain) >= 0.8 * len(plain)


def _blocks(source: Source) -> Iterator[list[Line]]:
    block: list[Line] = []
    for number, line in numbered_lines(source):
        if line.strip():
            block.append((number, line))
        elif block:
            if _is_sentence(block):
                yield block
            block = []
    if _is_sentence(block):
        yield block


def _is_sentence(block: list[Line]) -> bool:
    return any(not line.startswith("#") or _SENTENCE_ID.match(line) for _, line in block)


def _tree(block: list[Line], name: str) -> DependencyTree:
    sentence_id = ""
    rows: list[tuple[int, list[str]]] = []
    for number, line in block:
        if found := _SENTENCE_ID.match(line):
            sentence_id = found[1]
        elif not line.startswith("#"):
            cells = line.rstrip("\t ").split("\t")
            if len(cells) != 10:
                raise InputError(
                    "A CoNLL-U line has 10 columns separated by tabs, and this has {found}.",
                    source=name,
                    row=number,
                    found=len(cells),
                )
            if "-" not in cells[0] and "." not in cells[0]:  # Multiword tokens and empty nodes.
                rows.append((number, cells))
    if not rows:
        raise InputError("The parser failed on this sentence.", source=name, row=block[0][0])
    tokens = _tokens(rows, name)
    return DependencyTree(sentence_id, tokens, [token.text for token in tokens])


def _tokens(rows: list[tuple[int, list[str]]], name: str) -> list[Token]:
    tokens: dict[str, Token] = {}
    for position, (number, cells) in enumerate(rows):
        word_id, text, lemma, upos, xpos, features, _, relation, _, misc = cells
        if word_id != str(position + 1):
            raise InputError(
                "The word is numbered “{found}” where {expected} should come.",
                source=name,
                row=number,
                found=word_id,
                expected=position + 1,
            )
        text = text.strip() or "_"
        tokens[word_id] = Token(position, text, lemma.strip() or "_", upos, xpos, features, relation, misc)
    for token, (number, cells) in zip(tokens.values(), rows, strict=True):
        if cells[6] != "0" and token.relation.lower() != "root":  # spaCy makes the root its own head.
            token.head = tokens.get(cells[6])
            if token.head is None or token.head is token:
                raise InputError(
                    "The head “{head}” is not in the sentence.", source=name, row=number, head=cells[6]
                )
            token.head.children.append(token)
    return list(tokens.values())
