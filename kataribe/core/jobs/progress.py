"""What long work tells whoever runs it: a job, a terminal or nobody."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any


class Progress:
    # When the job was asked for, if an earlier run of it died: that run may have published already.
    retrying_since: datetime | None = None

    def __call__(self, step: str, done: int = 0, total: int = 0) -> None:
        """A total of zero means that it is unknown."""

    def confirm(self) -> None:
        """Called in the transaction that publishes a result; raises if another run has taken over."""


SILENT = Progress()


@dataclass(frozen=True)
class Outcome:
    summary: str
    link: str = ""
    result: Any = None  # JSON that a job keeps for its result page.
