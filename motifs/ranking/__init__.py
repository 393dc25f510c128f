"""Suggest motifs for tales. Usable without Django; each name is imported when it is first used.

    index = MotifIndex([Motif("K", "Deceptions", heading=True), Motif("K1021", "The tail fisher.", "K")])
    tales = [Tale("t1", "A fox...", "en", accepted=["K1021"], passages=[Passage(0, 8, ["K1021"])]), ...]
    encoders = Encoders("cache-folder")  # english= and multilingual=: a hub name, a folder, or "" for none
    ranker = make_ranker("hybrid", index, encoders).fit(tales, progress)  # every tale, labelled or not
    ranking = ranker.suggest(tales[0], top=20, skip=tales[0].rejected)

Rankers (`METHODS`)
    `fit` downloads and embeds what it needs; a model that cannot be had is an InputError in `warnings_`, and
    the other signals carry on. `suggest` gives a `Ranking`: `suggestions` (code, score, start, end,
    neighbours), or none and a translatable `problem`; and `teaching`, highest for the tale to review next.
    It ignores the decisions on the tale and on any copy or translation of it; `skip` leaves codes out.

Tale types
    Given `catalogue=Catalogue([TaleType("2", "The Tail-Fisher", "...")])`, the hybrid also fills
    `Ranking.types`, and their motifs rise. `align(tale, code)` finds a type's episodes in a tale.

Models
    `Encoder.is_ready()` never uses the network. `Encoders.prepare(index, progress)` downloads and embeds,
    resumably, and returns what failed.

Search
    `PassageSearch(index, encoders).search(text, language, top)` gives a `Ranking`. It never downloads or
    embeds the index. Keep the object until it `is_outdated()`: building it takes seconds.

Evaluation
    `evaluate(rankers, train, test)`, or `evaluate(rankers, tales)` to cross-validate, gives a `Report` for
    each of the named rankers and for "baseline". `METRICS` names the figures. `grid_search` tunes a ranker.

The English pivot
    `to_english(text, language, translator, table)` with a `LibreTranslate`, a `ChatTranslator` or a
    `LocalTranslator`, and a `WordTable` (`WordTable.read(source)`). The result is the tale's `translation`.

`progress` is any callable like `kataribe.core.jobs.progress.Progress`; its steps are translatable.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kataribe.core.pretrained.hub import ENGLISH_MODEL, MULTILINGUAL_MODEL
from motifs.ranking.records import (
    GOOD_MOTIF,
    GOOD_TYPE,
    METHODS,
    METRICS,
    Alignment,
    ChecklistItem,
    EpisodeMatch,
    Motif,
    Passage,
    Ranking,
    Report,
    Suggestion,
    Tale,
    Translation,
    TypeSuggestion,
)
from motifs.ranking.tale_types.summaries import Episode, TaleType, count_traditions, mend_title

if TYPE_CHECKING:
    from motifs.ranking.base import UNREADABLE, Ranker
    from motifs.ranking.baselines.bm25 import BM25
    from motifs.ranking.baselines.commonest import CommonestLabels
    from motifs.ranking.baselines.one_vs_rest import OneVsRest
    from motifs.ranking.embeddings.encoder import Encoder, Encoders
    from motifs.ranking.evaluation import evaluate, grid_search
    from motifs.ranking.hybrid.ranker import Hybrid
    from motifs.ranking.index import MotifIndex
    from motifs.ranking.methods import make_ranker
    from motifs.ranking.search import PassageSearch
    from motifs.ranking.tale_types.catalogue import Catalogue
    from motifs.ranking.text.segmentation import language_of, sentences
    from motifs.ranking.text.translation import (
        ChatTranslator,
        LibreTranslate,
        LocalTranslator,
        Translator,
        to_english,
    )
    from motifs.ranking.text.word_table import WordTable
    from motifs.ranking.text.wordnet import WordNet

_MODULES = {
    "base": ("Ranker", "UNREADABLE"),
    "baselines.commonest": ("CommonestLabels",),
    "baselines.bm25": ("BM25",),
    "embeddings.encoder": ("Encoder", "Encoders"),
    "evaluation": ("evaluate", "grid_search"),
    "hybrid.ranker": ("Hybrid",),
    "index": ("MotifIndex",),
    "methods": ("make_ranker",),
    "baselines.one_vs_rest": ("OneVsRest",),
    "search": ("PassageSearch",),
    "tale_types.catalogue": ("Catalogue",),
    "text.segmentation": ("language_of", "sentences"),
    "text.translation": ("ChatTranslator", "LibreTranslate", "LocalTranslator", "Translator", "to_english"),
    "text.wordnet": ("WordNet",),
    "text.word_table": ("WordTable",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
