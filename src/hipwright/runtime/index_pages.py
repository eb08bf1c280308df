"""Reading a package index that is in a folder or on a server."""

import json
import re
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit
from urllib.request import url2pathname

import requests
from packaging.tags import Tag
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version
from pypi_simple import IndexPage, ProjectPage

from hipwright.errors import BadInput, Unreachable
from hipwright.index.folder import FORMAT, RECORD
from hipwright.secrets import public_url

_TIMEOUT = (15, 60)
_MAX_BYTES = 64 * 1024**2
_MOST_REDIRECTS = 5
_MOST_PROJECTS = 50
_USUAL_COMPANIONS = ["cupy", "torchaudio", "torchvision"]
_LOGIN = "Put the login into ~/.netrc, or into the address."


@dataclass(frozen=True)
class Link:
    """A wheel on a project's page."""

    index: str
    name: str
    version: Version
    tags: frozenset[Tag]
    url: str
    sha256: str | None
    metadata_url: str | None


def local_path(url: str) -> Path:
    return Path(url2pathname(urlsplit(url).path))


def _body(answer: requests.Response, url: str) -> bytes | None:
    status = answer.status_code
    if status == HTTPStatus.NOT_FOUND:
        return None
    if not answer.ok:
        denied = status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
        raise Unreachable(f"cannot read {public_url(url)}: HTTP status {status}", _LOGIN * denied)
    body = bytearray()
    for block in answer.iter_content(1024**2):
        body += block
        if len(body) > _MAX_BYTES:
            raise BadInput(f"{public_url(url)} is larger than the limit of 64 MiB")
    return bytes(body)


def _from_server(url: str) -> tuple[str, bytes | None]:
    for _ in range(_MOST_REDIRECTS):
        with requests.get(
            url,
            headers={"Accept": "text/html, */*;q=0.1"},
            timeout=_TIMEOUT,
            stream=True,
            allow_redirects=False,
        ) as answer:
            if not answer.is_redirect:
                return url, _body(answer, url)
            moved = urljoin(url, answer.headers["Location"])
        # pypiserver sends to PyPI for a name that it lacks.
        if urlsplit(moved).hostname != urlsplit(url).hostname:
            break
        url = moved
    return url, None


def read(url: str) -> tuple[str, bytes | None]:
    """Where a page or a small file turned out to be, and its content if it is there."""
    if url.startswith("file:"):
        path = local_path(url) / "index.html" if url.endswith("/") else local_path(url)
        return url, path.read_bytes() if path.is_file() else None
    try:
        return _from_server(url)
    except requests.RequestException as error:
        hint = "Check the address, and that the server is up."
        if isinstance(error, requests.exceptions.SSLError):
            hint = "For a private certificate authority, set REQUESTS_CA_BUNDLE to its file."
        raise Unreachable(f"cannot reach {public_url(url)}: {type(error).__name__}", hint) from None


def simple_indexes(address: str) -> list[str]:
    """The PEP 503 indexes at a published folder's top, at a target's page, or of a server."""
    base = address.removesuffix("index.html").rstrip("/") + "/"
    if base.endswith(("/simple/", "/+simple/")):
        return [base]
    url, content = read(base + RECORD)
    if content is None:
        return [base + "simple/"]
    try:
        record = json.loads(content)
        format, names = record["format"], list(map(quote, record["indexes"]))
    except (KeyError, TypeError, ValueError) as error:
        raise BadInput(f"{public_url(url)} is damaged", "Publish a wheel there again.") from error
    if format != FORMAT:
        raise BadInput(
            f"{public_url(url)} has format {format}, and this hipwright reads {FORMAT}",
            "Upgrade hipwright.",
        )
    return [f"{base}{name}/simple/" for name in names]


def other_projects(index: str) -> list[str]:
    """Those that can be torch's companions. A server that mirrors PyPI has too many to look at."""
    content = read(index)[1]
    if content is None or content.count(b"<a ") > _MOST_PROJECTS:
        return _USUAL_COMPANIONS
    names = {canonicalize_name(each) for each in IndexPage.from_html(content).projects}
    return sorted(names - {"torch"})


def links(index: str, project: str) -> list[Link]:
    """A project's wheels that name a ROCm version, the newest first."""
    url, content = read(f"{index}{quote(project, safe='')}/")
    found = []
    for each in ProjectPage.from_html(project, content, url).packages if content else []:
        if each.is_yanked or not re.fullmatch(r"[\w.!-]+\+rocm[\w.-]+\.whl", each.filename):
            continue
        try:
            _, version, _, tags = parse_wheel_filename(each.filename)
        except ValueError:
            continue
        sha256 = each.digests.get("sha256")
        metadata = each.metadata_url if each.has_metadata else None
        found.append(Link(index, each.filename, version, tags, each.url, sha256, metadata))
    return sorted(found, key=lambda each: (each.version, each.name), reverse=True)
