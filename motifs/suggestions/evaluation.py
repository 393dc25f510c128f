"""Measuring the methods on labelled tales, beside always guessing the commonest labels."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext, gettext_noop

from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import Text, joined, message, reason
from kataribe.core.models import Role
from kataribe.core.sources import NamedPath
from motifs import ranking
from motifs.index import tree, type_codes
from motifs.job_summaries import some
from motifs.review.label_reading import Checker
from motifs.suggestions import engine, methods
from motifs.tales import reading
from motifs.tales.translations import by_heading


@job("evaluate_motifs", gettext_noop("Evaluate the methods"), role=Role.FOLKLORIST)
def evaluate_labels(
    chosen: Sequence[str] = ranking.METHODS,
    settings: dict[str, Any] | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """Cross-validate on the installation's own labels. It never tunes, which would see every fold."""
    tree.required()
    progress(gettext("Reading tales"))
    return _evaluate(
        chosen, {**(settings or {}), "tune": False}, methods.training_tales(), None, [], progress
    )


def evaluate_files(
    train: NamedPath,
    test: NamedPath,
    chosen: Sequence[str],
    settings: dict[str, Any],
    translations: bool = True,
    progress: Progress = SILENT,
) -> Outcome:
    """Evaluate on files. Nothing is stored, and the installation's own tales take no part."""
    unknown: list[str] = []
    known, held_out = (_read(file, translations, unknown) for file in (train, test))
    notes = [message("Unknown codes were left out: {codes}.", codes=some(unknown))] if unknown else []
    return _evaluate(chosen, settings, known, held_out, notes, progress)


def _read(file: NamedPath, translations: bool, unknown: list[str]) -> list["ranking.Tale"]:
    index = tree.required()
    tales = []
    for number, record in enumerate(reading.read_files([file], [])):
        unknown += [code for code in record.motifs if code not in index and not type_codes.is_type(code)]
        placed = [made for made in Checker(index).of_tale(record) if made.current]
        accepted = [made for made in placed if made.verdict == "accept"]
        tales.append(
            ranking.Tale(
                number,
                record.text,
                record.language,
                record.translation if translations else "",
                title=record.title,
                translations=list(by_heading(record.metadata).values()) if translations else [],
                **engine.decided(
                    [*record.motifs, *(made.motif_id for made in accepted)],
                    [made.motif_id for made in placed if made.verdict == "reject"],
                ),
                passages=engine.passages(
                    (made.start, made.end, made.motif_id) for made in accepted if not made.in_translation
                ),
            )
        )
    return tales


def _evaluate(
    chosen: Sequence[str],
    settings: dict[str, Any],
    train: list["ranking.Tale"],
    test: list["ranking.Tale"] | None,
    notes: list[Text],
    progress: Progress,
) -> Outcome:
    rankers = {
        name: methods.make(name, methods.tuned(name, settings, train, progress), True) for name in chosen
    }
    reports = ranking.evaluate(rankers, train, test, progress=progress)
    notes += dict.fromkeys(reason(each) for ranker in rankers.values() for each in ranker.warnings_)
    summary = message("Labelled tales scored: {count:,}.", count=reports["baseline"].tales)
    result = {"reports": [{"method": name, **asdict(report)} for name, report in reports.items()]}
    return Outcome(joined([summary, *notes]), "motifs_evaluation", result)
