"""Choose the version of a tale that the multilingual model can read."""

from functools import cached_property

import langcodes

from motifs.ranking.arrays import Floats, unit
from motifs.ranking.embeddings.encoder import Encoder
from motifs.ranking.records import Tale, Translation
from motifs.ranking.text.segmentation import english_text, stop_words
from motifs.ranking.text.tale_windows import TaleWindows

#: The languages that the default model was trained on. Any multilingual model knows most of them.
_KNOWN = (
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb"
    " nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
)
_PLAIN = (
    "The old miller gave his youngest son a cat and a pair of boots.",
    "Der Fuchs lief in den Wald und versteckte den Käse unter einem Baum.",
    "Царь позвал своих дочерей и спросил, кто из них любит его больше.",
)
_NONSENSE = (
    "Qoxu brelna tiwak somu harzi, ne velu takasi mor dunewa.",
    "Кьвалу бихьун цорав гьечо рукана, хъвел дирго шибаб лъугьа.",
    "ჟიხვ ლემარდ ეშხუ ხოჩა ღვაჟ, ალე ხექვე მიჩა დის.",
)
_TOO_VAGUE = 0.7
_LEAST_LETTERS = 60  # A few words are vague in any language.


class Reader:
    """Cuts a tale into windows, taking a translation where the model cannot read the original.

    A model gives nearly the same vector to all text that it does not understand, near those of "the" and
    "of". Nonsense rhymes lie there too, so a text that is tagged with a well-known language is trusted.
    """

    def __init__(self, encoder: Encoder | None) -> None:
        self._encoder = encoder

    def __call__(self, tale: Tale) -> TaleWindows:
        original = TaleWindows(tale)
        if not self._encoder or not original.texts or self._can_read(original):
            return original
        if english := english_text(tale):
            return TaleWindows(tale, Translation("en", english))
        versions = [TaleWindows(tale, each) for each in tale.translations if each.text.strip()]
        if readable := list(filter(self._can_read, versions)):
            return min(readable, key=self.vagueness)
        original.readable = False
        return original

    def vagueness(self, windowed: TaleWindows) -> float:
        """Measure a text on a scale where plain sentences are 0 and nonsense is 1."""
        assert self._encoder
        emptiness, plain, nonsense = self._scale
        own = float((self._encoder.encode_together(windowed.texts) @ emptiness).mean())
        return (own - plain) / max(nonsense - plain, 1e-3)

    def _can_read(self, windowed: TaleWindows) -> bool:
        if tag := windowed.language:
            if langcodes.tag_is_valid(tag) and langcodes.standardize_tag(tag, macro=True) in _KNOWN.split():
                return True
        elif sum(map(len, windowed.texts)) < _LEAST_LETTERS:
            return True
        return self.vagueness(windowed) < _TOO_VAGUE

    @cached_property
    def _scale(self) -> tuple[Floats, float, float]:
        assert self._encoder
        emptiness = unit(self._encoder.encode_each(sorted(stop_words())).mean(axis=0))
        plain, nonsense = (self._encoder.encode_together(each) @ emptiness for each in (_PLAIN, _NONSENSE))
        return emptiness, float(plain.mean()), float(nonsense.mean())
