"""Reading a YAML file into a model, with errors that name the file, the key and the cause."""

import re
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, field_validator

from hipwright.errors import BadInput, nearest
from hipwright.workspace.versioned import Document

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 20
MAX_VALUES = 20_000
FORMAT = 1

Reason = Annotated[str, Field(min_length=1), AfterValidator(lambda text: " ".join(text.split()))]
"""A sentence or more for people, however the file wraps it."""


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Versioned(Model):
    """The top level of a file that users keep."""

    format: int = FORMAT
    """The version of the file's format. It is 1, which is also the default."""

    @field_validator("format")
    @classmethod
    def _known(cls, value: int) -> int:
        if value != FORMAT:
            raise ValueError(f"this hipwright reads format {FORMAT}, not {value}; upgrade it")
        return value


M = TypeVar("M", bound=BaseModel)


class _TextLoader(yaml.BaseLoader):
    """A loader that keeps each scalar as it was written.

    2.10 is not 2.1, and commit 1234e56 is no number.
    """

    depth = 0
    values = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        self.values += 1
        problem = ""
        if self.check_event(yaml.AliasEvent):
            problem = "aliases (*name) are not supported; write the value out, or put it in quotes"
        elif self.depth > MAX_DEPTH:
            problem = f"values are nested more than {MAX_DEPTH} deep"
        elif self.values > MAX_VALUES:
            problem = f"there are more than {MAX_VALUES} values"
        if problem:
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key '{key.value}' appears twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def construct_scalar(self, node: Any) -> Any:
        text = super().construct_scalar(node)
        # JSON writes a character above U+FFFF as two surrogates. One alone is no character.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16")
        return None if node.style is None and text in ("", "~", "null") else text


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MAX_BYTES // 1024**2} MiB")
    return data


def _invisible_cause(data: bytes) -> str:
    for name, character in (("tabs", "\t"), ("no-break spaces", "\xa0")):
        if character.encode() in data:
            return f"The file has {name}, which YAML does not take for spaces. Replace them."
    return ""


@lru_cache(maxsize=256)
def _parsed(data: bytes) -> object:
    """Choosing among pins reads the same parents and toolchains many times."""
    return yaml.load(data, _TextLoader)


def read_mapping(path: Path) -> Document:
    """A file's top-level keys. A key with no value counts as left out."""
    data = read_limited(path)
    try:
        content = deepcopy(_parsed(data))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = " ".join(filter(None, (error.context, error.problem)))
        raise BadInput(f"{path}{line}: {problem}", _invisible_cause(data)) from error
    except (OverflowError, ValueError) as error:
        # PyYAML passes on what chr() and int() raise.
        raise BadInput(f"{path} has an escape or a number that is out of range") from error
    except yaml.YAMLError as error:
        raise BadInput(f"{path} is not UTF-8 or UTF-16 text", "Save it as UTF-8.") from error
    if not isinstance(content, dict):
        raise BadInput(f"{path} holds no 'key: value' lines at its top level")
    return {key: value for key, value in content.items() if value is not None}


def _keys_at(model: type[BaseModel], location: tuple[int | str, ...]) -> list[str]:
    """The keys that are valid at a place in a file."""
    root = model.model_json_schema()

    def alternatives(schema: Document) -> list[Document]:
        if "$ref" in schema:
            return alternatives(root["$defs"][schema["$ref"].rpartition("/")[2]])
        return [found for part in schema.get("anyOf", []) for found in alternatives(part)] or [
            schema
        ]

    def below(schema: Document, step: int | str) -> list[Document]:
        inner = (
            schema.get("properties", {}).get(step)
            or schema.get("items")
            or schema.get("additionalProperties")
        )
        return alternatives(inner) if isinstance(inner, dict) else []

    schemas = alternatives(root)
    for step in location:
        schemas = [inner for schema in schemas for inner in below(schema, step)]
    return [key for schema in schemas for key in schema.get("properties", {})]


def validate(model: type[M], content: Document, path: Path) -> M:
    try:
        return model.model_validate(content)
    except UnicodeEncodeError as failure:
        raise BadInput(f"{path} has an escape that stands for no character") from failure
    except ValidationError as failure:
        # A newer format explains unknown keys, and a misspelt key explains a missing one.
        error = min(
            failure.errors(),
            key=lambda found: (found["loc"] != ("format",), found["type"] != "extra_forbidden"),
        )
    place = ".".join(str(step) for step in error["loc"])
    if error["type"] == "extra_forbidden":
        meant = nearest(str(error["loc"][-1]), _keys_at(model, error["loc"][:-1]))
        raise BadInput(f"{path}: unknown key '{place}'", f"Did you mean '{meant}'?")
    if error["type"] == "missing":
        raise BadInput(f"{path}: the key '{place}' is missing")
    problem = re.sub(r"^Value error, | or instance of \w+", "", error["msg"])
    found = f" (found {error['input'][:80]!r})" if isinstance(error["input"], str) else ""
    raise BadInput(f"{path}: {place}{': ' if place else ''}{problem}{found}")


def load(model: type[M], path: Path) -> M:
    return validate(model, read_mapping(path), path)


def load_bundled(model: type[M], path: Path) -> M:
    # The careful loader for users' files would take a third of a second over the bundled ones.
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    return validate(model, yaml.load(path.read_bytes(), loader), path)
