"""One job of every kind, each building on the last, and what the installation holds after them."""

import csv
import json
import tempfile
from io import StringIO
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotation import checks
from annotation.apply import jobs as use_jobs
from annotation.campaigns import answer_import, publishing, updates
from annotation.campaigns.options import CampaignForm
from annotation.dictionary.build import aggregation, lexicon_release
from annotation.dictionary.exchange import importing
from annotation.frames import corpora, frame_import, generation, sentence_import
from annotation.models import Corpus, Release, Verb
from annotation.predictions import from_lexicon
from annotation.predictions import importing as prediction_import
from crowd.models import Campaign, Check, Claim, Enrollment, Task
from crowd.recruiting import results
from kataribe.core.imports import uploads
from kataribe.core.models import Job, User
from motifs import demo, first_step
from motifs import jobs as motif_jobs
from motifs.models import Collection, Tale, Workspace
from motifs.publishing import printing
from motifs.publishing.forms import PrintedIndexForm
from motifs.suggestions import runs, translation
from motifs.tales import editing
from tests.annotation.anaphora.samples import TWINS, jwsc
from tests.motifs.helpers import BEAR, INDEX, ROPE, jsonl
from tests.support.app import FRAMES, answers_csv


def table(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        call_command(*arguments, "-o", f"{folder}/t.csv", stdout=StringIO())
        return list(csv.DictReader(StringIO(Path(folder, "t.csv").read_text("utf-8-sig"))))


def files(name, text):
    return [SimpleUploadedFile(name, text.encode())]


def of_the_dictionary():
    yield frame_import.IMPORTER.start(files("frames.csv", FRAMES))
    yield frame_import.IMPORTER.start(
        files("mistake.csv", "verb,case,word,count\n蹴る,ga,姉,4\n蹴る,wo,壁,4\n")
    )
    yield generation.generate.start()
    yield corpora.remove.start(corpus_id=Corpus.objects.get(name="mistake.csv").pk)
    form = CampaignForm(
        {"name": "c", "features": ["joy", "pain"], "cases": ["ga", "wo"], "quota": 5, "trusted": True}
    )
    campaign = publishing.publish(form.plan()).pk
    yield updates.update_campaign.start(campaign_id=campaign)

    label_of = {
        r["task"]: "increase" if r["case"] == "ga" else "decrease" for r in table("export_tasks", "c")
    }
    answers = [(task, worker, label) for task, label in label_of.items() for worker in "abcde"]
    own = files("answers.csv", answers_csv(answers[1:]))
    yield answer_import.IMPORTER.start(own, campaign_id=campaign, gold=False)
    guessed = files("predictions.csv", f"task,label\n{min(label_of)},increase\n")
    yield prediction_import.IMPORTER.start(guessed, campaign_id=campaign)
    yield from_lexicon.predict.start(campaign_id=campaign)
    gold = files("gold.csv", "task,label\n{},{}\n".format(*label_of.popitem()))
    yield answer_import.IMPORTER.start(gold, campaign_id=campaign, gold=True)
    for kind, text, columns in [
        ("answers", answers_csv(answers[:1]), {"task": "task", "person": "worker", "label": "label"}),
        ("codes", "worker,code\na,KACDEFGHJK\nb,KACDEFGHJM\n", {"person": "worker", "code": "code"}),
    ]:
        given = {"kind": kind, "columns": columns, "uploads": uploads.keep(files("results.csv", text))}
        yield results.import_results.start(campaign_id=campaign, **given)
    known = "feature,language,kind,sentence,label\njoy,ja,gold,【姉】が大会で優勝する,increase\n"
    yield checks.IMPORTER.start(files("known.csv", known))
    yield checks.promote.start(campaign_id=campaign)

    yield aggregation.aggregate.start()
    entries = table("export_dictionary")[:4]
    text = "\n".join("\t".join(row) for row in [entries[0], *(entry.values() for entry in entries)])
    yield importing.IMPORTER.start(files("dictionary.tsv", text))
    yield sentence_import.IMPORTER.start(files("sentences.csv", "sentence,verb,ga\n雪が積もる,積もる,雪\n"))


def of_the_tales(translator):
    yield motif_jobs.INDEX.start(files("index.txt", INDEX))
    catalogue = "atu_id,tale_name,tale_type\n2,The Tail-Fisher,A bear fishes with his tail [K1021].\n"
    yield motif_jobs.TYPES.start(files("types.csv", catalogue))
    yield first_step.set_up.start()
    tales = jsonl(
        {"id": "rope", "text": ROPE},
        {"id": "bear", "text": BEAR, "motifs": "K1021"},
        {"id": "vos", "text": "De vos zei dat de beer moest vissen.", "language": "nl", "motifs": "K1021"},
        {"id": "touw", "text": "Zij klom langs een touw naar de hemel.", "language": "nl"},
    )
    yield motif_jobs.TALES.start(files("tales.jsonl", tales))
    yield motif_jobs.TALES.start(files("more.jsonl", jsonl({"id": "x", "text": "No."})), collection="wrong")
    yield editing.delete_collection.start(collection_id=Collection.objects.get(name="wrong").pk)
    yield motif_jobs.LABELS.start(files("labels.csv", "tale,motif\nrope,F51\n"))
    yield motif_jobs.WORDS.start(files("words.csv", "colloquial,written\nzei,zegt\n"))
    Workspace.change(translator=Workspace.Translator.SERVER, translator_address=translator)
    yield translation.translate_tales.start()
    yield motif_jobs.suggest("bm25", 3, all=True, download=False)
    yield runs.refit.start()
    yield motif_jobs.evaluate(["bm25"])
    printed = PrintedIndexForm({"format": "docx"}, user=User(username="editor"))
    printed.is_valid()
    yield printing.start(printed)


def slow_ones():
    """These take a second or so each time, on an installation of their own."""
    yield demo.fill.start()
    yield generation.load_starter.start()
    yield lexicon_release.load.start()
    for kind in ("apply", "resolve", "evaluate"):
        given = use_jobs.prepared(kind, *files("problems.txt", jwsc(TWINS[:20])))
        yield use_jobs.IMPORTERS[kind].start(given.pop("upload"), kind=kind, **given)


def columns(command, *names):
    return sorted([row[name] for name in names] for row in table(*command.split()))


def held_by_all():
    return {
        "corpora": list(Corpus.objects.values_list("name", "size")),
        "verbs": sorted(Verb.objects.values_list("lemma", "count")),
        "sentences": columns("export_sentences", "sentence"),
        "releases": list(Release.objects.published().values_list("number", "kind", "entry_count")),
        "tales": columns("export_tales", "id", "motifs"),
        "suggestions": columns("export_suggestions", "tale", "rank", "motif"),
    }


def held_after_quick_ones():
    return {
        **held_by_all(),
        "tasks": columns("export_tasks c", "sentence", "case", "feature"),
        "slots": sorted(Task.objects.values_list("quota", "answered", "held", "gold"), key=str),
        "answered": sorted(Enrollment.objects.values_list("answered", flat=True)),
        "answers": columns("export_answers c", "sentence", "case", "feature", "label", "counted"),
        "claims": sorted(Claim.objects.values_list("code", flat=True)),
        "checks": sorted(
            Check.objects.exclude(origin="shipped").values_list("origin", "item__text", "label")
        ),
        "state": Campaign.objects.get().state,
        "dictionary": columns("export_dictionary", "sentence", "case", "feature", "answers"),
        "labels": columns("export_labels", "tale", "motif"),
        "translations": sorted(Tale.objects.values_list("translation", "revision")),
        "words": Workspace.get().word_table,
    }


def held_after_slow_ones():
    used = Job.objects.filter(link__startswith="/use/").order_by("pk").values_list("result", flat=True)
    return {**held_by_all(), "results": [len(json.dumps(result)) for result in used]}
