"""Making the codes that workers hand in for their pay."""

import secrets

_LETTERS = "ACDEFGHJKMNPQRTUVWXY34679"
CODE_PATTERN = f"K[{_LETTERS}]{{9}}"


def new_code() -> str:
    """Return a code without look-alike characters. It starts with a letter, so spreadsheets keep it."""
    return "K" + "".join(secrets.choice(_LETTERS) for _ in range(9))
