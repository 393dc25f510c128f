from typing import Any

from django.core.management.base import CommandParser

from annotation.dictionary.build import aggregation
from annotation.models import Method
from crowd.campaigns import lifecycle
from kataribe.core.commands import KataribeCommand


class Command(KataribeCommand):
    help = "Make a release of the dictionary from every campaign, or from one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?")
        parser.add_argument("--method", choices=Method.values, help="each campaign's own")

    def handle(self, *, name: str | None, method: str | None, **options: Any) -> None:
        campaign_id = None if name is None else lifecycle.named(name).pk
        self.report(aggregation.aggregate, campaign_id=campaign_id, method=method or "")
