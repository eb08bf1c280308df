"""Uploading to a package server, with the form that PyPI defined and the others follow."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import requests
from pypi_simple import DistributionPackage, ProjectPage
from requests_toolbelt import MultipartEncoder  # type: ignore[import-untyped]

from hipwright.errors import BadInput, BuildFailed, HipwrightError, Unreachable
from hipwright.index.candidate import Candidate
from hipwright.index.credentials import WHERE, login_for
from hipwright.index.listing import Listing, Published, clash
from hipwright.secrets import public_url

# A server may hash and store gigabytes before it answers.
_TIMEOUT = (30, 600)
_FIELDS = ("metadata_version", "name", "version", "summary", "requires_python", "requires_dist")
_HINTS: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: WHERE,
    HTTPStatus.FORBIDDEN: f"Check that this login may upload. {WHERE}",
    HTTPStatus.NOT_FOUND: "--to takes the server's upload address, as twine does.",
    HTTPStatus.METHOD_NOT_ALLOWED: "--to takes the server's upload address, as twine does.",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "Raise the size limit of the server or of its proxy.",
}


class Server:
    def __init__(self, url: str, index_url: str | None) -> None:
        self._login = login_for(url)
        self.url = re.sub(r"/simple/?$", "/", public_url(url))
        usual = re.sub(r"(/legacy)?/?$", "", self.url) + "/simple"
        self.index_url = (index_url or usual).rstrip("/") + "/"

    @contextmanager
    def _ask(self, method: str, url: str, **options: Any) -> Iterator[requests.Response]:
        """Follows no redirect by default: pypiserver sends one to PyPI for a name that it lacks."""
        options.setdefault("allow_redirects", False)
        if self._login and urlsplit(url)[:2] == urlsplit(self.url)[:2]:
            options["auth"] = tuple(map(os.fsencode, self._login))
        try:
            with requests.request(method, url, timeout=_TIMEOUT, stream=True, **options) as answer:
                yield answer
        except requests.RequestException as error:
            hint = "Check that the server is up. The same command is safe to run again."
            if isinstance(error, requests.exceptions.SSLError):
                hint = "For a private certificate authority, set REQUESTS_CA_BUNDLE to its file."
            problem = f"cannot reach {public_url(url)}: {type(error).__name__}"
            raise Unreachable(problem, hint) from None

    def _refusal(self, what: str, answer: requests.Response) -> HipwrightError:
        status, reason = answer.status_code, answer.reason
        if self._login:
            reason = reason.replace(self._login[1], "***")
        problem = f"{self.url} refused {what}: HTTP status {status} {reason}"
        if answer.is_redirect:
            moved = public_url(answer.headers["Location"])
            return BadInput(problem, f"It points to {moved}. If that is right, give it to --to.")
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return Unreachable(problem, "The server is in trouble. Run the same command later.")
        return BuildFailed(problem, _HINTS.get(status, "The server's log may say why."))

    def _files(self, project: str) -> dict[str, DistributionPackage]:
        url = f"{self.index_url}{project}/"
        with self._ask("GET", url, headers={"Accept": "text/html"}) as answer:
            if answer.is_redirect or answer.status_code == HTTPStatus.NOT_FOUND:
                return {}
            if not answer.ok:
                raise self._refusal(f"to list {project}", answer)
            page = ProjectPage.from_html(project, answer.content, url)
        return {each.filename: each for each in page.packages}

    def _sha256(self, file: DistributionPackage) -> str:
        if "sha256" in file.digests:
            return str(file.digests["sha256"])
        digest = hashlib.sha256()
        with self._ask("GET", file.url, allow_redirects=True) as answer:
            if not answer.ok:
                raise self._refusal(f"to send {file.filename}", answer)
            for block in answer.iter_content(1024 * 1024):
                digest.update(block)
        return digest.hexdigest()

    def address_of(self, wheel: Listing) -> str | None:
        """Where the server has these very bytes. Other bytes under the name are an error."""
        files = self._files(wheel.project)
        if wheel.name not in files:
            return None
        if self._sha256(files[wheel.name]) != wheel.sha256:
            raise clash(wheel, files, self.url)
        return public_url(files[wheel.name].url)

    def upload(self, wheel: Candidate) -> None:
        form: list[tuple[str, object]] = [
            (":action", "file_upload"),
            ("protocol_version", "1"),
            ("filetype", "bdist_wheel"),
            ("pyversion", wheel.path.name.split("-")[-3]),
            ("sha256_digest", wheel.listing.sha256),
        ]
        for key, value in wheel.fields.items():
            if key in _FIELDS:
                form += [(key, each) for each in (value if isinstance(value, list) else [value])]
        with wheel.path.open("rb") as file:
            content = ("content", (wheel.path.name, file, "application/octet-stream"))
            body = MultipartEncoder([*form, content])
            headers = {"Content-Type": body.content_type}
            with self._ask("POST", self.url, data=body, headers=headers) as answer:
                # Someone else may have sent the same name since it was looked for.
                if answer.is_redirect or not (answer.ok or self.address_of(wheel.listing)):
                    raise self._refusal(f"the upload of {wheel.path.name}", answer)


def publish_to_server(
    server: Server, wheels: Sequence[Candidate], note: Callable[[str], None]
) -> Iterator[Published]:
    """Yields each wheel once the server lists it. Every name is checked before any upload."""
    by_name = {each.listing.name: each.listing for each in wheels}
    for wheel in wheels:
        if by_name[wheel.listing.name] != wheel.listing:
            raise BadInput(f"two different files are named {wheel.listing.name}")
    present = {name: server.address_of(listing) for name, listing in by_name.items()}
    # torch goes first: a companion that is there without it would have pip fetch PyPI's.
    for wheel in sorted(wheels, key=lambda each: each.listing.project != "torch"):
        name = wheel.listing.name
        if new := not present[name]:
            note(f"uploading {name}")
            server.upload(wheel)
            present[name] = server.address_of(wheel.listing)
        if not (address := present[name]):
            raise BuildFailed(
                f"{server.url} took {name}, but {server.index_url}{wheel.listing.project}/ "
                "does not list it",
                "If the server's simple index is elsewhere, name it with --url. If the server is "
                "slow to list a file, run the same command again.",
            )
        yield Published(wheel.listing, new, server.index_url, address)
