"""What long work tells whoever runs it: a job, a terminal or nobody."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Progress:
    job_id: int | None = None

    def __call__(self, step: str, done: int = 0, total: int = 0) -> None:
        """Report a step, which is a message without values. A total of zero means that it is unknown."""

    def confirm(self) -> None:
        """Raise if the job was cancelled or taken over. Call it where a result is published."""


SILENT = Progress()


@dataclass(frozen=True)
class Outcome:
    """What a job returns. Its summary is made with `messages.message`, so that it has every language."""

    summary: "StrOrPromise"
    link: str = ""
    result: Any = None  # JSON that a job keeps for its result page.
