"""The login for a server, from the places where twine keeps it."""

import configparser
import os
from pathlib import Path

from hipwright.errors import BadInput
from hipwright.network import Login
from hipwright.secrets import public_url

WHERE = (
    "Set TWINE_USERNAME and TWINE_PASSWORD, or give ~/.pypirc a section whose `repository` is "
    "this address, with `username` and `password`."
)


def _from_pypirc(url: str) -> dict[str, str]:
    path = Path("~/.pypirc").expanduser()
    parser = configparser.RawConfigParser()
    try:
        parser.read(path, encoding="utf-8-sig")
    except UnicodeError:
        raise BadInput(f"{path} is not UTF-8 text", "Save it as UTF-8.") from None
    except configparser.Error as error:
        # The library's message quotes the line, which can be the password.
        line = getattr(error, "lineno", None) or vars(error)["errors"][0][0]
        raise BadInput(
            f"{path}, line {line}: {type(error).__name__}",
            "It takes a [name] line, and under it `key = value` lines, each once.",
        ) from None
    for section in parser.values():
        if section.get("repository", "").rstrip("/") == public_url(url).rstrip("/"):
            return dict(section)
    return {}


def login_for(url: str) -> Login | None:
    given = Login.in_address(url)
    user = (given and given.user) or os.environ.get("TWINE_USERNAME")
    password = (given and given.password) or os.environ.get("TWINE_PASSWORD")
    if not (user and password):
        stored = _from_pypirc(url)
        user, password = user or stored.get("username"), password or stored.get("password")
    return Login(public_url(url), user or "__token__", password) if password else given
