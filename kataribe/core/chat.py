"""Asking an OpenAI-compatible chat server. Nothing is sent anywhere until an admin names one."""

import json
import os
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from kataribe.core.errors import InputError

_PATIENCE_SECONDS, _MAX_BYTES = 600, 2**22


def model() -> str:
    """Return the model's name, or nothing if no server is set up."""
    return os.environ.get("KATARIBE_CHAT_MODEL", "") if os.environ.get("KATARIBE_CHAT_URL") else ""


def require() -> None:
    if not model():
        raise InputError("No chat server is set up. Set KATARIBE_CHAT_URL and KATARIBE_CHAT_MODEL.")


def ask(instruction: str, text: str, schema: dict[str, Any] | None = None) -> str:
    """Return the model's whole reply, in JSON if there is a schema."""
    require()
    messages = [{"role": "system", "content": instruction}, {"role": "user", "content": text}]
    body: dict[str, Any] = {"model": model(), "messages": messages, "temperature": 0}
    if schema:
        form = {"name": "reply", "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": form}
    try:
        choice = json.loads(_post(body))["choices"][0]
        reply, ending = choice["message"]["content"].strip(), choice.get("finish_reason")
    except HTTPError as error:
        with error:
            raise InputError("The chat server failed ({reason}).", reason=str(error)) from error
    except (OSError, HTTPException) as error:
        raise InputError("The chat server failed ({reason}).", reason=str(error)) from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError("KATARIBE_CHAT_URL does not lead to an OpenAI-compatible server.") from error
    if ending == "length":
        raise InputError("The chat model's reply was cut short. Give it a longer context.")
    # A database can store neither a null nor half of a surrogate pair.
    return str(reply).replace("\0", "").encode(errors="replace").decode()


def _post(body: dict[str, Any]) -> bytes:
    address = os.environ["KATARIBE_CHAT_URL"].strip().rstrip("/").removesuffix("/chat/completions")
    headers = {"Content-Type": "application/json"}
    request = Request(f"{address}/chat/completions", json.dumps(body).encode(), headers)
    if key := os.environ.get("KATARIBE_CHAT_KEY", "").strip():
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    with urlopen(request, timeout=_PATIENCE_SECONDS) as reply:
        return bytes(reply.read(_MAX_BYTES))
