"""What a backup covers. Tables come from migrations, not models: a backup may be older than the code."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from kataribe.site.configuration import secret

Migration = tuple[str, str]

# The key travels in the manifest, and heartbeats and failed sign-ins matter for minutes.
_LEFT_OUT = ("core_sharedkey", "core_heartbeat", "axes_")
_NOT_DATA = {"cache", "models", "demo", "address", secret.FILE}


@dataclass(frozen=True)
class Table:
    model: type[Model]

    @property
    def name(self) -> str:
        return self.model._meta.db_table

    @property
    def kinds(self) -> dict[str, str]:
        """Return each column's type of field."""
        return {str(field.column): field.get_internal_type() for field in self.model._meta.concrete_fields}

    @property
    def batch(self) -> int:
        """Return how many rows are safe to hold at once."""
        kinds = set(self.kinds.values())
        return 1 if "BinaryField" in kinds else 100 if kinds & {"TextField", "JSONField"} else 5000

    @property
    def quoted(self) -> str:
        return connection.ops.quote_name(self.name)

    @property
    def columns(self) -> str:
        return ", ".join(map(connection.ops.quote_name, self.kinds))

    @property
    def is_kept(self) -> bool:
        return not self.name.startswith(_LEFT_OUT)


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def applied_migrations() -> list[Migration]:
    return sorted(MigrationLoader(connection).applied_migrations)


def tables(migrations: Collection[Migration]) -> list[Table]:
    state = MigrationLoader(None).project_state(list(migrations))
    models = state.apps.get_models(include_auto_created=True)
    return [Table(model) for model in models if model._meta.managed and not model._meta.proxy]


def is_data(inner: Path) -> bool:
    """Return whether a backup holds this path of the data folder. Hidden files are locks and drafts."""
    database = Path(str(connection.settings_dict["NAME"]))
    stems = ("kataribe.sqlite3", database.name) if connection.vendor == "sqlite" else ("kataribe.sqlite3",)
    if inner.name in {stem + end for stem in stems for end in ("", "-journal", "-wal", "-shm")}:
        return False
    return inner.parts[0] not in _NOT_DATA and not any(part.startswith(".") for part in inner.parts)


def data_files() -> Iterator[Path]:
    home = settings.KATARIBE_HOME
    for top in sorted(home.iterdir()):
        if is_data(top.relative_to(home)):
            for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
                if path.is_file() and is_data(path.relative_to(home)):
                    yield path
