"""The English pivot. Text leaves the machine only for a server that someone has set up."""

import fnmatch
import json
from collections.abc import Callable, Sequence
from functools import partial
from http.client import HTTPException
from itertools import pairwise
from pathlib import Path
from typing import Any, Protocol
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import langcodes

from kataribe.core import chat
from kataribe.core.errors import InputError
from kataribe.core.jobs.waiting import wait_for
from kataribe.core.pretrained import hub
from motifs.ranking.text.segmentation import language_of, windows
from motifs.ranking.text.word_table import WordTable

_SENTENCE_WORDS, _BATCH_WORDS = 20, 320
_CHAT_WORDS = 200  # A chat model needs the sentences around to tell who is speaking.
_LARGEST_REPLY = 2**22
_TRANSLATORS_SUFFIXES = (".json", ".model", ".spm", ".txt")
# Translators list these under another code than the standard's. They have one Chinese for each script.
_TRANSLATORS_CODES = {"fil": "tl", "no": "nb", "prs": "fa", "yue": "zh", "lzh": "zh"}


class Translator(Protocol):
    def translate(self, texts: Sequence[str], language: str) -> list[str]:
        """Give English for each text. `language` is a code such as "fa" or "zh-Hant", or empty."""


def to_english(
    text: str,
    language: str,
    translator: Translator,
    table: WordTable | None = None,
    report: Callable[[], None] = lambda: None,
) -> str:
    """Translate a few sentences at a time, keeping line breaks. English text comes back as it is.

    `report` is called while the translator works, so that a job can be cancelled.
    """
    known = language_of(text, language)
    if known == "en":
        return text
    language = _translators_code(language) if known else ""
    text = table.apply(text) if table else text
    words = _CHAT_WORDS if isinstance(translator, ChatTranslator) else _SENTENCE_WORDS
    spans, size = windows(text, words), _BATCH_WORDS // words
    english: list[str] = []
    for at in range(0, len(spans), size):
        batch = [text[start:end] for start, end in spans[at : at + size]]
        english += wait_for(partial(translator.translate, batch, language), report)
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(spans)]
    breaks = ["\n" * min(gap.count("\n"), 2) or " " for gap in [*gaps, ""]]
    return "".join(part.strip() + gap for part, gap in zip(english, breaks, strict=False)).strip()


def _translators_code(tag: str) -> str:
    """Shorten a tag to what translators know: `swe` and `sv-FI` are `sv`, and `zh-TW` is `zh-Hant`."""
    try:
        language = langcodes.get(tag.strip())
    except ValueError:
        return tag.strip().lower()
    code = language.prefer_macrolanguage().language or ""
    code = _TRANSLATORS_CODES.get(code, code)
    return "zh-Hant" if code == "zh" and language.maximize().script == "Hant" else code


class LibreTranslate:
    def __init__(self, url: str, api_key: str = "", timeout: float = 120) -> None:
        try:
            parts = urlsplit(url.strip())
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise InputError("The translation server's address must start with http:// or https://.")
        self.url = url.strip().rstrip("/").removesuffix("/translate") + "/translate"
        self.api_key = api_key
        self.timeout = timeout

    def translate(self, texts: Sequence[str], language: str) -> list[str]:
        body = {"q": list(texts), "source": language or "auto", "target": "en", "format": "text"}
        if self.api_key:
            body["api_key"] = self.api_key
        request = Request(self.url, json.dumps(body).encode(), {"Content-Type": "application/json"})
        try:
            with urlopen(request, timeout=self.timeout) as reply:
                english = _field(reply.read(_LARGEST_REPLY), "translatedText")
        except HTTPError as error:
            with error:
                reason = _field(error.read(_LARGEST_REPLY), "error") or error.code
            raise InputError("The translation server refused ({reason}).", reason=reason) from error
        except (OSError, HTTPException, ValueError) as error:
            raise InputError("The translation server does not answer ({reason}).", reason=error) from error
        if not isinstance(english, list) or [type(each) for each in english] != [str] * len(texts):
            raise InputError("The translation server's reply is not LibreTranslate's. Check its address.")
        return [each.replace("\0", "").encode(errors="replace").decode() for each in english]


def _field(data: bytes, name: str) -> object:
    try:
        return json.loads(data).get(name)
    except (ValueError, AttributeError, RecursionError):
        return None


class ChatTranslator:
    """The chat server that the environment names translates."""

    def __init__(self) -> None:
        chat.require()

    def translate(self, texts: Sequence[str], language: str) -> list[str]:
        hint = f" Its language is “{language}”." if language else ""
        instruction = (
            f"Translate the passage of a folktale into English.{hint} Keep its paragraphs, leave nothing out,"
            " and reply with the translation alone."
        )
        replies = [chat.ask(instruction, text) for text in texts]
        if not all(replies):
            raise InputError("The translator gave no words. It may not know the language.")
        return replies


class LocalTranslator:
    """A sequence-to-sequence model that translates into English, from the Hugging Face hub or a folder.

    "{language}" in `model` stands for the tale's language, as in "Helsinki-NLP/opus-mt-{language}-en".
    `prefix` goes before each text, for models that need an instruction.
    """

    def __init__(self, model: str | Path, prefix: str = "") -> None:
        self.model = str(model)
        self.prefix = prefix
        self._loaded: dict[str, tuple[Any, Any]] = {}

    def translate(self, texts: Sequence[str], language: str) -> list[str]:
        language = language.removesuffix("-Hant")
        if "{language}" in self.model and not language.isalpha():
            raise InputError(
                "This model must be told a tale's language. Set it under “Correct the tale”, or import the"
                " files again with a language."
            )
        tokenizer, model = self._load(self.model.replace("{language}", language))
        inputs = tokenizer(
            [self.prefix + text for text in texts], return_tensors="pt", padding=True, truncation=True
        )
        outputs = model.generate(**inputs, max_new_tokens=2 * inputs["input_ids"].shape[1] + 16)
        return list(tokenizer.batch_decode(outputs, skip_special_tokens=True))

    def _load(self, name: str) -> tuple[Any, Any]:
        try:
            import torch  # noqa: F401
            from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
        except ImportError as error:
            raise InputError(
                'A local translation model needs PyTorch. In Kataribe\'s folder, run: pip install ".[torch]"'
            ) from error
        if name not in self._loaded:
            folder, _ = hub.fetch(name, _translators_files)
            try:
                tokenizer = AutoTokenizer.from_pretrained(folder)
                self._loaded = {name: (tokenizer, AutoModelForSeq2SeqLM.from_pretrained(folder))}
            except Exception as error:  # Its errors have no common base.
                raise hub.broken(name, error) from error
        return self._loaded[name]


def _translators_files(names: Sequence[str]) -> list[str]:
    """Pick the settings, the vocabularies and one kind of weights."""
    weights = fnmatch.filter(names, "model*.safetensors") or fnmatch.filter(names, "pytorch_model*.bin")
    others = [name for name in names if "/" not in name and name.endswith(_TRANSLATORS_SUFFIXES)]
    return [*others, *(weights or [hub.WEIGHTS])]
