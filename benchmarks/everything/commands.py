"""Timing commands, each in a process of its own."""

import os
import re
import shlex
import subprocess
import time
from pathlib import Path

from django.core.management import get_commands

from benchmarks.everything.report import record
from benchmarks.scene import FEATURES
from tests.support.processes import Installation, eventually

# In order: later ones read what earlier ones wrote.
COMMANDS = f"""
migrate
setup_link
serve --port 0
start --port 0
export_sentences -o sentences.csv
export_tasks main -o out.csv
export_answers main -o answers.csv
infer answers.csv -o out.csv
replay answers.csv -o out.csv
aggregate
aggregate --method calibrated
export_dictionary --release 2 -o dictionary.csv
export_dictionary --release 2 --layout wide -o out.csv
export_dictionary --release 2 --effect wo:fear:increase -o out.csv
export_dictionary --release 2 --against 1 -o out.csv
export_dictionary --release 2 -o out.zip
apply_dictionary text.txt --estimate -o out.csv
apply_dictionary text.txt --release 2 -o out.csv
resolve_anaphora problems.txt -o out.csv
evaluate_anaphora problems.txt --method default
export_tales -o out.jsonl
export_labels --all -o out.csv
export_suggestions -o out.csv
export_index -o out.html
suggest_motifs --method bm25
evaluate_motifs train.jsonl test.jsonl --method bm25
import_predictions main --lexicon
backup -o backup.zip
delete_release 1
NEW restore backup.zip
NEW migrate
import_frames frames.csv
generate_sentences
import_sentences sentences.csv
create_campaign main --features {FEATURES} --skip-screening
import_answers main answers.csv
add_features main --features all --price
import_dictionary dictionary.csv
import_dictionary --lexicon
import_tmi DATA/motifs/tmi-cleaned.txt DATA/motifs/tmi-index.txt
import_types DATA/motifs/atu_df.csv
import_tales tales.jsonl
import_labels decisions.csv
""".strip().splitlines()
_START_ONLY = {"worker"}  # It runs until it is stopped; `serve` includes it.
_POTATO = """
import csv, time
from potato.psychometrics.irt import IRTModel
triples = [tuple(row[:3]) for row in csv.reader(open("answers.csv", encoding="utf-8-sig"))][1:]
started = time.process_time()
IRTModel().fit(triples)
print(time.process_time() - started)
"""


def _own_commands() -> list[str]:
    return [name for name, app in get_commands().items() if not app.startswith(("django", "axes"))]


def _time(site: Installation, arguments: list[str]) -> dict[str, object]:
    process, log = site.start(*arguments)
    if arguments[0] in ("serve", "start") and "--help" not in arguments:
        eventually(lambda: "Kataribe is at" in log.read_text())
        time.sleep(0.1)
        process.terminate()
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode and arguments[0] != "setup_link":  # Which has no link once there is an admin.
        return {"problem": log.read_text().strip().rpartition("\n")[2]}
    return {"seconds": used.ru_utime + used.ru_stime, "megabytes": used.ru_maxrss // 1024}


def measure(site: Installation, data: Path, only: str, potato: str | None) -> None:
    ours = set(site.call(_own_commands)) - {"makemessages"}
    for name in sorted(ours):
        if re.search(only, f"{name} --help"):
            record("start-up", f"{name} --help", **_time(site, [name, "--help"]))
    for number, line in enumerate(COMMANDS):
        arguments = [part.replace("DATA", str(data)) for part in shlex.split(line)]
        if arguments[0] == "NEW":  # In an empty data folder from here on.
            site.env["KATARIBE_HOME"] = str(site.folder / f"home{number}")
            del arguments[0]
        ours.discard(arguments[0])
        if re.search(only, line):
            record("command", line, **_time(site, arguments))
    for name in sorted(ours - _START_ONLY):
        record("uncovered", name)
    if potato:
        seconds = subprocess.check_output([potato, "-c", _POTATO], cwd=site.folder, env=site.env)
        record("command", "Potato's fit alone, on the answers that aggregate reads", seconds=float(seconds))
