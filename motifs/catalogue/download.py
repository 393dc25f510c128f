"""Fetching Uther's catalogue from its public source. Its licence is unclear, so it is never shipped."""

import os

from django.utils.translation import gettext, gettext_lazy

from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import Progress
from kataribe.core.sources import Source
from motifs.index.download import checked

COMMIT = "d57c2cefd0b216c8ce5c251f618c3e931c732d0a"
PAGE = f"https://github.com/j-hagedorn/trilogy/tree/{COMMIT}/data"
FILE = "atu_df.csv"
CHECKSUM = "548bbffbff2dd52ab8984c000912dae9eaea3c47c956eaa003628dd33beb5f22"
CREDIT = gettext_lazy(
    "The catalogue is Hans-Jörg Uther's The Types of International Folktales (ATU), from j-hagedorn/trilogy"
    " on GitHub. That repository's README gives the licence as CC BY-SA 4.0, and its licence file as"
    " CC BY-NC-SA 4.0. Credit both, and assume that commercial use is not allowed."
)
_FOLDER = f"https://raw.githubusercontent.com/j-hagedorn/trilogy/{COMMIT}/data"


def fetch(progress: Progress) -> Source:
    folder = os.environ.get("KATARIBE_ATU_URL") or _FOLDER
    return checked(folder, FILE, CHECKSUM, lambda: progress(gettext("Downloading the catalogue")), _failure)


def _failure(reason: object) -> InputError:
    return InputError(
        "The catalogue could not be downloaded ({reason}). Get atu_df.csv from {page} and upload it under"
        " Motifs → Types, or run `kataribe import_types atu_df.csv`.",
        reason=reason,
        page=PAGE,
    )
