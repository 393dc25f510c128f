"""Cache keys made from content."""

import hashlib


def content_key(*texts: str) -> bytes:
    return hashlib.blake2b("\0".join(texts).encode(errors="replace"), digest_size=16).digest()
