"""Labels and questions as people type them."""

from collections.abc import Iterable, Mapping, Sequence

from crowd.models import Question
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import Row, fold

_YES_OR_NO = {"yes": "はい", "no": "いいえ"}


def _places(choices: Sequence[str], spellings: Mapping[str, str], *wordings: Sequence[str]) -> dict[str, int]:
    words = {**_YES_OR_NO, **spellings}
    found = {word: place for place, value in enumerate(choices) for word in words.get(value, "").split()}
    for labels in (*wordings, choices):
        found.update({fold(label): place for place, label in enumerate(labels)})
    return found


class Spellings:
    """These are the ways of writing a question's choices. Its own words win over the common ones."""

    def __init__(self, question: Question) -> None:
        self.choices = question.choices
        self.places = _places(
            question.choices,
            question.spellings,
            *(wording["choices"] for wording in question.wording.values()),
        )

    def place(self, row: Row, label: str) -> int:
        if label not in self.places:
            if fold(label) not in self.places:
                choices = ", ".join(self.choices)
                raise row.error("The label “{label}” is none of: {choices}.", label=label, choices=choices)
            self.places[label] = self.places[fold(label)]
        return self.places[label]


def spellings_by_question() -> dict[int, Spellings]:
    return {question.pk: Spellings(question) for question in Question.objects.all()}


class QuestionNames:
    """This finds a question by its key, or else by its name in any language."""

    def __init__(self, questions: Iterable[Question]) -> None:
        self.by_key = {question.key: question for question in questions}
        self.folded_keys: dict[str, list[Question]] = {}
        self.names: dict[str, list[Question]] = {}
        for key, question in self.by_key.items():
            self.folded_keys.setdefault(fold(key), []).append(question)
            for name in {fold(wording["name"]) for wording in question.wording.values()}:
                self.names.setdefault(name, []).append(question)

    def find(self, word: str, row: Row | None = None) -> Question | None:
        """Return the question that a word names. A word that fits several is refused."""
        if word in self.by_key:
            return self.by_key[word]
        found = self.folded_keys.get(fold(word)) or self.names.get(fold(word), [])
        if len(found) > 1:
            raise InputError(
                "“{word}” may mean any of these: {keys}. Write its key.",
                source=row.table.name if row else "",
                row=row.number if row else None,
                word=word,
                keys=", ".join(sorted(question.key for question in found)),
            )
        return found[0] if found else None


def meanings(seen: Sequence[str], classes: Sequence[str], spellings: Mapping[str, str]) -> dict[str, str]:
    """Return the class that each label means. A label that means none is left out."""
    places = _places(classes, spellings)
    found = {label: classes[places[fold(label)]] for label in seen if fold(label) in places}
    return found | {label: label for label in seen if label in classes}
