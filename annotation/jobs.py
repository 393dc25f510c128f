"""The modules that declare annotation's jobs."""

# ruff: noqa: F401
from annotation import checks
from annotation.apply import jobs
from annotation.campaigns import answer_import, updates
from annotation.dictionary.build import aggregation, automatic, deleting, lexicon_release
from annotation.dictionary.exchange import importing
from annotation.frames import corpora, frame_import, generation, sentence_import
from annotation.predictions import from_chat, from_lexicon
from annotation.predictions import importing as prediction_import
