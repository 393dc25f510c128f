"""What long work tells whoever runs it: a job, a terminal or nobody."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class HasPage(Protocol):
    def get_absolute_url(self) -> str: ...


# An address, a view's name or a model. A command shows no link, and so need not load the pages to make one.
Link: TypeAlias = "StrOrPromise | HasPage"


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
    link: Link = ""
    result: Any = None  # JSON that a job keeps for its result page.
