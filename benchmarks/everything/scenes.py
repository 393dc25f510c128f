"""Building an installation once, and copying it for each run."""

import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.everything import inputs
from tests.support.processes import ROOT, Installation


def offline(folder: Path) -> Installation:
    """On SQLite, with nothing to download."""
    site = Installation(folder)
    for name in ("DATABASE_URL", "REDIS_URL", "KATARIBE_URL", "PYTHONDONTWRITEBYTECODE"):
        site.env.pop(name, None)
    site.env.update(
        KATARIBE_ENGLISH_MODEL="none",
        KATARIBE_MULTILINGUAL_MODEL="none",
        KATARIBE_TMI_URL=(folder / "no-index").as_uri(),
        HF_HUB_OFFLINE="1",
    )
    return site


def inside(site: Installation, module: str, function: str, *arguments: object) -> None:
    """Calls a function of this package in a process that has the installation's settings."""
    code = f"import kataribe.site.wsgi, {__package__}.{module} as m; m.{function}(*{arguments!r})"
    env = site.env | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-c", code], env=env, cwd=site.folder, check=True)


def _run(site: Installation, *arguments: object) -> None:
    print("Building:", *arguments, file=sys.stderr, flush=True)
    command = [*site.command, *map(str, arguments)]
    subprocess.run(command, env=site.env, cwd=site.folder, check=True, stdout=subprocess.DEVNULL)


def build(folder: Path, data: Path, size: inputs.Size) -> None:
    if (folder / "built").exists():
        return
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    inputs.write(folder, data, size)
    site = offline(folder)
    _run(site, "migrate")
    _run(site, "import_frames", "frames.csv")
    _run(site, "generate_sentences")
    _run(
        site,
        "create_campaign",
        "main",
        "--features",
        size.features,
        "--answers",
        size.quota,
        "--skip-screening",
    )
    inside(site, "filling", "answers")
    _run(site, "aggregate", "--method", "majority")
    _run(site, "aggregate")
    _run(site, "import_dictionary", "--lexicon")
    _run(site, "import_tmi", data / "motifs" / "tmi-cleaned.txt", data / "motifs" / "tmi-index.txt")
    _run(site, "import_types", data / "motifs" / "atu_df.csv")
    _run(site, "import_tales", "first.jsonl")
    inside(site, "filling", "results")
    _run(site, "import_tales", "tales.jsonl")
    _run(site, "import_labels", "decisions.csv")
    _run(site, "suggest_motifs", "--method", "bm25", "--all")
    (folder / "built").touch()


def copy(folder: Path, target: Path) -> Installation:
    shutil.copytree(folder, target)
    site = offline(target)
    site.run("migrate")
    return site
