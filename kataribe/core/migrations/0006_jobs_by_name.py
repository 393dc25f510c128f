"""Jobs and held imports name their kind instead of a function's path, and messages are kept by language."""

from typing import Any

from django.db import migrations, models

KINDS = {
    "annotation.corpora.remove": "remove_corpus",
    "annotation.dictionary.aggregation.aggregate": "make_release",
    "annotation.dictionary.importing.import_dictionary": "import_dictionary",
    "annotation.dictionary.lexicon_release.load": "load_lexicon",
    "annotation.frames.import_frames": "import_frames",
    "annotation.generation.generate": "generate_sentences",
    "annotation.generation.load_starter": "load_starter_frames",
    "annotation.surveys.answer_import.import_tables": "import_answers",
    "annotation.surveys.review.review": "update_campaign",
    "crowd.quality.checks.import_checks": "import_checks",
    "crowd.quality.checks.promote": "make_gold_questions",
    "crowd.recruiting.results.import_results": "import_platform_results",
    "motifs.demo.fill": "load_sample_tales",
    "motifs.index.storing.import_index": "import_motif_index",
    "motifs.review.label_files.import_labels": "import_labels",
    "motifs.suggestions.engine.prepare_models": "prepare_models",
    "motifs.suggestions.evaluation.evaluate_labels": "evaluate_motifs",
    "motifs.suggestions.runs.refit": "learn_from_decisions",
    "motifs.suggestions.runs.suggest": "suggest_motifs",
    "motifs.suggestions.translation.translate_tales": "translate_tales",
    "motifs.suggestions.word_table.import_words": "import_words",
    "motifs.tales.editing.delete_collection": "delete_collection",
    "motifs.tales.importing.import_tales": "import_tales",
}
USES = {"apply": "apply_dictionary", "resolve": "resolve_anaphora", "evaluate": "evaluate_anaphora"}


def rename(row: Any) -> None:
    if row.kind == "annotation.use.jobs.run":
        row.kind = USES[row.arguments["kind"]]
        row.arguments.pop("ticket", None)
    row.kind = KINDS.get(row.kind, row.kind)
    if row.kind == "make_release" and row.arguments.pop("automatic", False):
        row.kind, row.arguments = "release_completed", {}


def convert(apps: Any, schema_editor: object) -> None:
    for held in apps.get_model("core", "HeldImport").objects.all():
        rename(held)
        held.save()
    jobs = apps.get_model("core", "Job").objects.defer("result")
    for pk in list(jobs.values_list("pk", flat=True)):
        job = jobs.get(pk=pk)
        rename(job)
        if job.key:
            given = [f"{name}={value}" for name, value in sorted(job.arguments.items()) if value]
            job.key = " ".join([job.kind, *given])
        if text := job.error or job.summary:
            job.message = {job.language: text}
        job.save()


class Migration(migrations.Migration):
    dependencies = [("core", "0005_sent_forms")]

    operations = [
        migrations.RenameField("job", "function", "kind"),
        migrations.RenameField("heldimport", "function", "kind"),
        migrations.AddField(
            "job", "message", models.JSONField(default=dict, help_text="Its summary or error, by language.")
        ),
        migrations.RunPython(convert),
        migrations.RemoveField("job", "summary"),
        migrations.RemoveField("job", "error"),
        migrations.RemoveField("job", "language"),
        migrations.RemoveField("heldimport", "role"),
    ]
