"""An installation as 0.1.0 left it. A program for `kataribe shell`, which uses only that release's models."""

from hashlib import sha256

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

MIGRATIONS = [
    ("core", "0002_several_machines"),
    ("crowd", "0001_initial"),
    ("annotation", "0002_release_kinds"),
    ("motifs", "0001_initial"),
]
TOKEN = "an-old-token"
_DICTIONARY = "sentence,verb,case,word,feature,increase,decrease,no_change,not_applicable\n"
# A queued job names its function and arguments, so both must outlive any renaming.
JOBS = {
    "annotation.frames.import_frames": {"uploads": "verb,case,word,count\n蹴る,ga,姉,1\n蹴る,wo,壁,1"},
    "annotation.generation.generate": {"top_verbs": None, "method": "joint"},
    "annotation.surveys.answer_import.import_answers": {
        "campaign_id": 1,
        "uploads": "task,worker,label\n1,NA,increase",
    },
    "crowd.recruiting.results.import_results": {
        "campaign_id": 1,
        "kind": "codes",
        "columns": {"person": "id", "code": "code"},
        "uploads": "id,code\np1,KACDEFGHJK",
    },
    "annotation.dictionary.aggregation.aggregate": {"campaign_id": None, "method": "", "automatic": False},
    "annotation.surveys.answer_import.import_gold": {"campaign_id": 1, "uploads": "task,label\n1,increase"},
    "annotation.surveys.review.review": {"campaign_id": 1},
    "annotation.dictionary.importing.import_dictionary": {
        "uploads": _DICTIONARY + "姉が泣く,泣く,ga,姉,joy,0,1,0,0"
    },
    "crowd.quality.checks.import_checks": {"uploads": "feature,sentence,label\njoy,【姉】が勝つ,increase"},
    "crowd.quality.checks.promote": {"campaign_id": 1},
    "motifs.index.storing.import_index": {"uploads": "code,caption\nF51,Sky-rope"},
    "motifs.tales.importing.import_tales": {
        "uploads": "id,text\nrope,She climbed a rope to the sky.",
        "collection": "Mine",
        "update": False,
    },
    "motifs.review.label_files.import_labels": {"uploads": "tale,motif\nrope,F51", "collection": "Mine"},
    "motifs.suggestions.runs.suggest": {
        "method": "bm25",
        "top": 1,
        "everything": True,
        "collection_id": None,
        "tale_ids": [],
        "download": False,
        "settings": {},
    },
    "motifs.suggestions.runs.refit": {},
}
# These are too slow to run here, or need a model.
OTHER_JOBS = {
    "annotation.generation.load_starter": [],
    "annotation.dictionary.lexicon_release.load": [],
    "annotation.use.jobs.run": ["kind", "job_id", "files", "release", "with_lexicon"],
    "motifs.demo.fill": [],
    "motifs.suggestions.engine.prepare_models": [],
    "motifs.suggestions.translation.translate_tales": ["again"],
    "motifs.suggestions.evaluation.evaluate_labels": ["chosen", "settings"],
}


def main():
    (executor := MigrationExecutor(connection)).migrate(MIGRATIONS)
    models = executor.loader.project_state(MIGRATIONS).apps

    def add(model, /, **fields):
        return models.get_model(model).objects.create(**fields)

    admin = add("core.User", username="admin", role="admin")
    add("core.ApiToken", user=admin, name="script", digest=sha256(TOKEN.encode()).hexdigest())
    _add_campaign(add)
    _add_tale(add)
    (folder := settings.KATARIBE_HOME / "uploads").mkdir(exist_ok=True)
    for function, arguments in JOBS.items():
        if text := arguments.get("uploads"):
            (folder / function).write_text(text, "utf-8")
            arguments["uploads"] = [[function, "upload.csv"]]
        add("core.Job", function=function, title=function, arguments=arguments, language="en")


def _add_campaign(add):
    choices = ["increase", "decrease", "no_change", "not_applicable"]
    wording = {"name": "joy", "question": "The joy of {word}?", "explanation": "", "choices": choices}
    question = add("crowd.Question", key="joy", choices=choices, wording={"en": wording, "ja": wording})
    feature = add("annotation.Feature", question=question, group="emotion")
    corpus = add("annotation.Corpus", name="mine.csv", size=1)
    verb = add("annotation.Verb", language="ja", lemma="笑う", count=4)
    fillers = [["ga", "孫", 4.0, "", ""]]
    add("annotation.Evidence", key="k", corpus=corpus, verb=verb, frame="笑う", count=4, fillers=fillers)
    whole, word = (add("crowd.Item", text="孫が笑う", start=0, end=end) for end in (0, 1))
    about = {"text": "孫が笑う", "language": "ja", "verb": "笑う", "frame": "笑う"}
    sentence = add("annotation.Sentence", item=whole, corpus=corpus, generated=True, **about)
    add("annotation.Argument", item=word, sentence=sentence, case="ga", word="孫", start=0)

    campaign = add("crowd.Campaign", name="paid", languages=["ja"], quota=3)
    add("crowd.Terms", campaign=campaign)
    survey = add("annotation.Survey", campaign=campaign, cases=["ga"], screening=False)
    survey.features.add(feature)
    add("annotation.Member", survey=survey, sentence=sentence, verdict="passed", judge="nobody", synced=True)
    task = add(
        "crowd.Task", campaign=campaign, item=word, question=question, language="ja", quota=3, answered=1
    )
    enrollment = add(
        "crowd.Enrollment", campaign=campaign, worker=add("crowd.Worker", name="007"), answered=1
    )
    whose, now = {"campaign": campaign, "enrollment": enrollment}, timezone.now()
    visit = add(
        "crowd.Visit", code="KACDEFGHJK", length=1, answered=1, pay=50, state="finished", started=now, **whose
    )
    add("crowd.Assignment", task=task, visit=visit, state=2, label=0, answered_at=now, **whose)


def _add_tale(add):
    motif = add("motifs.Motif", code="K1021", caption="The tail fisher.", source="index")
    collection = add("motifs.Collection", name="Mine")
    tale = add("motifs.Tale", collection=collection, identifier="bear", text="A bear fished with his tail.")
    add("motifs.Label", tale=tale, motif=motif, state="accepted")
    decided = {"reviewer": "reviewer", "verdict": "accept", "origin": "manual", "decided": timezone.now()}
    add("motifs.Decision", tale=tale, motif=motif, start=7, end=13, quote="fished", **decided)
