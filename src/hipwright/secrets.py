"""Keeping tokens and passwords out of logs, manifests and messages."""

import os
import re
from collections.abc import Mapping
from urllib.parse import urlsplit, urlunsplit

HIDDEN = "***"
_SECRET_NAME = re.compile(r"TOKEN|SECRET|PASSW|CREDENTIAL|(?:^|_)(?:API_?)?KEY(?:_|$)", re.I)
_URL_LOGIN = re.compile(r"(?<=://)[^/\s]{1,2000}@")
_URL_QUERY = re.compile(r"(https?://[^\s?'\"]{1,2000}\?)[^\s'\"]+")
# A shorter value, such as the 1 of TOKENIZERS_PARALLELISM=1, would blank ordinary text.
_SHORTEST_SECRET = 8


def secret_values(environment: Mapping[str, str]) -> list[str]:
    return [
        value
        for name, value in environment.items()
        if _SECRET_NAME.search(name) and len(value) >= _SHORTEST_SECRET
    ]


class Redactor:
    """Blanks the login and query of each URL, and the value of each secret variable."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        values = secret_values(os.environ) + secret_values(environment or {})
        self._values = sorted(values, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, HIDDEN)
        if "://" in text:
            text = _URL_QUERY.sub(rf"\1{HIDDEN}", _URL_LOGIN.sub(f"{HIDDEN}@", text))
        return text


def public_environment(environment: Mapping[str, str]) -> dict[str, str]:
    redact = Redactor(environment)
    return {
        name: HIDDEN if _SECRET_NAME.search(name) else redact(value)
        for name, value in sorted(environment.items())
    }


def public_url(url: str) -> str:
    """The address without its login and query. A path is returned as it is."""
    if "://" not in url:
        return url
    parts = urlsplit(url)
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, "", ""))
