"""Fetching over HTTP: logins, a quick check of an address, and a download that resumes."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from urllib.parse import unquote, urlsplit

import requests
import urllib3
from requests.auth import HTTPBasicAuth

from hipwright.errors import BadInput, BuildFailed, Unreachable
from hipwright.files import sha256_of
from hipwright.secrets import public_url

_TIMEOUT = (15, 60)
_RETRY_WAITS = (0, 0.5, 1, 2, 4)


class _Passing(Unreachable):
    """A fault that another try may not meet."""


@dataclass(frozen=True)
class Login:
    url: str
    """An address on the server that it is for."""
    user: str = field(repr=False)
    password: str = field(repr=False)

    @classmethod
    def in_address(cls, url: str) -> "Login | None":
        """A user with no password is a token, as it is for pip."""
        parts = urlsplit(url)
        if not (parts.username or parts.password):
            return None
        return cls(public_url(url), unquote(parts.username or ""), unquote(parts.password or ""))


def auth_for(url: str, login: Login | None) -> HTTPBasicAuth | None:
    """A login goes to its own scheme, host and port, by the rule that requests has for redirects.

    Where this is None, requests looks in ~/.netrc. That also wins over a user with no password.
    """
    if not login or (not login.password and requests.utils.get_netrc_auth(url)):
        return None
    try:
        if not requests.Session().should_strip_auth(login.url, url):  # type: ignore[no-untyped-call, unused-ignore]
            return HTTPBasicAuth(os.fsencode(login.user), os.fsencode(login.password))
    except ValueError:
        # A port that is no number, which the request itself then reports.
        pass
    return None


@contextmanager
def _get(url: str, offset: int = 0, login: Login | None = None) -> Iterator[requests.Response]:
    # A server may otherwise compress or unpack an archive on the way, and change its digest.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={offset}-"} if offset else {})
    problem = f"cannot fetch {public_url(url)}"
    auth = auth_for(url, login)
    try:
        with requests.get(
            url, headers=headers, auth=auth, stream=True, timeout=_TIMEOUT
        ) as response:
            status = response.status_code
            if not response.ok and status != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                passing = status >= 500 or status == HTTPStatus.TOO_MANY_REQUESTS
                raise (_Passing if passing else Unreachable)(f"{problem}: HTTP status {status}")
            yield response
    except ValueError as error:
        raise BadInput(f"{problem}: it is not an http or https address") from error
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        # The library's own text repeats the address with its query, which can hold a token.
        raise _Passing(f"{problem}: {type(error).__name__}") from error


def _tries() -> Iterator[bool]:
    """Waits longer before each try, and says whether it is the last."""
    for wait in _RETRY_WAITS:
        time.sleep(wait)
        yield wait == _RETRY_WAITS[-1]


def first_bytes(url: str, limit: int = 1) -> bytes:
    """The start of what an address serves, which shows that it can be had."""
    for last in _tries():
        try:
            with _get(url) as response:
                return bytes(response.raw.read(limit))
        except _Passing:
            if last:
                raise
    raise AssertionError


def _append(url: str, partial: Path, login: Login | None) -> None:
    with _get(url, partial.stat().st_size, login) as response:
        if response.ok:
            resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
            with partial.open("ab" if resumed else "wb") as file:
                file.writelines(response.iter_content(16 * 1024))


def download(url: str, sha256: str, destination: Path, login: Login | None = None) -> None:
    """Fetch a file. What has arrived is kept for the next try, and for the next run."""
    partial = destination.with_name(destination.name + ".part")
    for last in _tries():
        partial.touch()
        was_whole_download = partial.stat().st_size == 0
        try:
            _append(url, partial, login)
        except _Passing:
            if last:
                raise
            continue
        found = sha256_of(partial)
        if found == sha256:
            partial.replace(destination)
            return
        partial.unlink()
        if was_whole_download or last:
            raise wrong_digest(public_url(url), found, sha256)


def wrong_digest(name: str, found: str, expected: str) -> BuildFailed:
    return BuildFailed(
        f"{name} has the sha256 {found}, but the pin says {expected}",
        "It is not the file that was pinned. Check the address, and the pin.",
    )
