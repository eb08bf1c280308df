"""Finding a source archive in the package index that pip uses."""

import os

import requests

from hipwright.errors import Unreachable
from hipwright.secrets import Redactor

_SECONDS = 30


def sdist_url(name: str) -> str:
    from pypi_simple import PYPI_SIMPLE_ENDPOINT, NoSuchProjectError, PyPISimple

    hint = "Check the network, or set PIP_INDEX_URL to an index that has it."
    try:
        with PyPISimple(os.environ.get("PIP_INDEX_URL") or PYPI_SIMPLE_ENDPOINT) as index:
            page = index.get_project_page(name.rpartition("-")[0], _SECONDS)
    except (requests.RequestException, NoSuchProjectError) as error:
        raise Unreachable(Redactor()(f"cannot look up {name}: {error}"), hint) from error
    for each in page.packages:
        if each.filename == name:
            return each.url
    raise Unreachable(f"the package index does not list {name}", hint)
