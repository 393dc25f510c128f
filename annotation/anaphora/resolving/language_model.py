"""An optional cue: which candidate a masked language model would put in the pronoun's place.

It is off by default, because it gained nothing on the Japanese Winograd problems.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotation.anaphora.resolving.mentions import ParsedProblem
from annotation.anaphora.resolving.problems import Problem
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import SILENT, Progress
from kataribe.core.pretrained import bert, hub, runtime

DEFAULT = hub.MASKED_MODEL


class _Blank(NamedTuple):
    """A text with a candidate in the pronoun's place, and the candidate masked."""

    text: list[int]
    hidden: dict[int, int]  # The token behind the mask at each position.


class LanguageModel:
    """A RoBERTa or XLM-RoBERTa masked language model on the Hugging Face hub, or in a folder."""

    def __init__(self, name: str = DEFAULT, progress: Progress = SILENT) -> None:
        from tokenizers import Tokenizer

        self.name = name
        self._leads: dict[Problem, float] = {}
        folder, _ = hub.fetch(name, lambda _: (hub.CONFIG, hub.TOKENIZER, hub.WEIGHTS), progress)
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / hub.TOKENIZER))
            special = self._tokenizer.get_added_tokens_decoder()
            self._mask = {token.content: number for number, token in special.items()}["<mask>"]
            # With eight bits, a problem's lead would depend on the others in its batch.
            self._graph = graph = bert.Graph(folder, quantised=False)
            result = graph.masked_tokens("places", "tokens")
            self._session = runtime.Session(graph.serialise(result, "places", "tokens"))
        except Exception as error:  # These libraries' errors have no common base.
            raise hub.broken(name, repr(error)) from error

    def leads(
        self, readings: Sequence[ParsedProblem], progress: Progress = SILENT, step: str = ""
    ) -> list[float]:
        """Return the first candidate's mean log probability a token, less the second's, for each problem."""
        new = [reading for reading in readings if reading.problem not in self._leads]
        for number, batch in enumerate(batched(new, 16)):
            progress(step, 16 * number, len(new))
            pairs = {r.problem: [self._blank(r, word) for word in r.problem.candidates] for r in batch}
            self._leads.update(dict.fromkeys(pairs, 0.0))  # A text that is too long for the model keeps this.
            usable = {problem: pair for problem, pair in pairs.items() if all(each.hidden for each in pair)}
            scores = self._score([blank for pair in usable.values() for blank in pair])
            self._leads.update(zip(usable, np.subtract(scores[::2], scores[1::2]).tolist(), strict=True))
        return [self._leads[reading.problem] for reading in readings]

    def _blank(self, reading: ParsedProblem, candidate: str) -> _Blank:
        text, pronoun = reading.problem.text, reading.pronoun
        candidate += pronoun.text[-1] if pronoun.text[-1] in "のをに" else ""
        start, end = pronoun.start, pronoun.start + len(candidate)
        encoded = self._tokenizer.encode(text[:start] + candidate + text[pronoun.end :])
        if len(encoded.ids) > len(self._graph.positions):
            return _Blank([], {})
        places = [at for at, (a, b) in enumerate(encoded.offsets) if a < b and a < end and start < b]
        masked = [self._mask if at in places else token for at, token in enumerate(encoded.ids)]
        return _Blank(masked, {at: encoded.ids[at] for at in places})

    def _score(self, blanks: Sequence[_Blank]) -> list[float]:
        """Return the mean log probability of each blank's hidden tokens."""
        scores = [0.0] * len(blanks)
        for batch in runtime.batches([blank.text for blank in blanks]):
            chosen = [blanks[at] for at in batch]
            places = np.array(
                [(row, at) for row, blank in enumerate(chosen) for at in blank.hidden], np.int64
            )
            tokens = np.array([[token] for blank in chosen for token in blank.hidden.values()], np.int64)
            texts = [blank.text for blank in chosen]
            chances = self._session.run(texts, places=places, tokens=tokens, **self._graph.constants)
            for row, at in enumerate(batch):
                scores[at] = float(chances[places[:, 0] == row].mean())
        return scores
