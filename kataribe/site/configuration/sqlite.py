"""SQLite options under which an acknowledged answer survives a crash."""


def wal_is_safe(version: tuple[int, ...]) -> bool:
    """Return whether this SQLite is free of a race that can corrupt a shared write-ahead log."""
    return version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45)


def options(version: tuple[int, ...]) -> dict[str, object]:
    journal = "WAL" if wal_is_safe(version) else "TRUNCATE"
    pragmas = [f"journal_mode={journal}", "synchronous=FULL", "fullfsync=ON", "cache_size=-32000"]
    return {
        # A transaction takes the write lock at once, which stands in for row locks.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": ";".join(f"PRAGMA {pragma}" for pragma in pragmas),
    }
