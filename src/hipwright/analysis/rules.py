"""Diagnosis rules: their YAML format, and what it means for one to fit a line."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, model_validator

from hipwright.analysis.patterns import FixedText, Pattern, compiled, groups
from hipwright.analysis.wordings import Thing, Wording, about, wordings
from hipwright.errors import BadInput
from hipwright.program import as_started
from hipwright.recipe.yamlfile import Model, Versioned, load_bundled

BUNDLED = Path(__file__).with_name("rules")
Role = Literal["cause", "symptom", "notice", "clue"]
Confidence = Literal["certain", "likely", "guess"]
_PLACEHOLDER = re.compile(r"(?<![$%])\{([a-z_]+)\}")
_GFX = re.compile(r"\b(gfx[0-9a-f]{3,4})\b")
# Other targets nearby may be another job's, or the very ones that the GPU is not.
_FAILED_GFX = re.compile(
    r"errors? generated when compiling for (gfx\w{3,4})|(gfx\w{3,4})\S{0,30} - \[Not Found"
)
_LONGEST_VALUE = 500
_OF_ANY_FORM = {"line", "nearby", "gfx", "sibling", "override"}
_OF_ANY_FORM |= {"rocm", "system", "python", "toolchain", "suite"}
_OF_A_MISSING = {"name", "file", "scope", "stage", "stem", "package", "component", "amd", "debian"}


def _pasteable(command: str) -> str:
    """A value is quoted as one word, and quotes around the placeholder would undo that."""
    for placeholder in _PLACEHOLDER.finditer(command):
        try:
            shlex.split(command[: placeholder.start()])
        except ValueError as error:
            raise ValueError(f"take {placeholder[0]} out of the quotes around it") from error
    return command.strip()


_Command = Annotated[str, AfterValidator(_pasteable)]


class Case(Model):
    """What replaces a rule's advice when each value in `when` matches its pattern."""

    when: dict[str, Pattern] = Field(default_factory=dict)
    confidence: Confidence | None = None
    cause: str | None = None
    fix: str | None = None
    command: _Command | None = None

    def names(self) -> set[str]:
        """The placeholders that it fills."""
        return {name for each in self.when.values() for name in compiled(each).groupindex}

    def conditions_met(self, values: Mapping[str, str]) -> dict[str, str] | None:
        """What the conditions capture, or None if one fails. An unknown value is empty."""
        captured: dict[str, str] = {}
        for name, pattern in self.when.items():
            if (found := groups(pattern, values.get(name, ""))) is None:
                return None
            captured |= found
        return captured


class Form(Case):
    """One wording of a failure, or with `missing` each tool's wording of it."""

    text: FixedText | None = None
    missing: Thing | None = None
    pattern: Pattern | None = None
    before: Pattern | None = None
    after: Pattern | None = None
    unless: Pattern | None = None
    unless_nearby: Pattern | None = None
    role: Role | None = None
    explains: list[str] = Field(default_factory=list)
    cases: list[Case] | None = None
    values: dict[str, str] = Field(default_factory=dict)
    example: str

    @model_validator(mode="after")
    def _searchable(self) -> "Form":
        if bool(self.text) == bool(self.missing):
            raise ValueError("a form has either 'text' or 'missing'")
        if self.role == "clue" and not self.explains:
            raise ValueError("a clue needs 'explains', the kinds of failure that it leads to")
        return self

    def wordings(self) -> list[Wording]:
        if self.missing:
            return wordings().missing[self.missing]
        return [Wording.model_construct(text=self.text or "", example=self.example)]

    def names(self) -> set[str]:
        patterns = filter(None, (self.pattern, self.before, self.after))
        given = _OF_ANY_FORM | (_OF_A_MISSING if self.missing else set()) | set(self.values)
        return given.union(super().names(), *(compiled(each).groupindex for each in patterns))

    def fits_line(self, line: str) -> bool:
        if self.unless and compiled(self.unless).search(line):
            return False
        return bool(not self.pattern or compiled(self.pattern).search(line))

    def captures(
        self, worded: dict[str, str], line: str, before: str, after: str
    ) -> dict[str, str] | None:
        """What the log gives for the placeholders, or None if the lines nearby do not fit."""
        values = {"line": line, "nearby": f"{before} {line} {after}", **worded}
        if self.unless_nearby and compiled(self.unless_nearby).search(values["nearby"]):
            return None
        if target := _FAILED_GFX.search(after) or _GFX.search(line):
            values["gfx"] = "".join(target.groups(""))
        passages = (f"{before} {line}", f"{line} {after}", line)
        for pattern, passage in zip((self.before, self.after, self.pattern), passages, strict=True):
            if (found := groups(pattern, passage) if pattern else {}) is None:
                return None
            values |= found
        if self.missing:
            values |= about(self.missing, values["name"])
        met = self.conditions_met(values)
        return None if met is None else values | met


@dataclass(frozen=True)
class Advice:
    """The texts still hold their placeholders."""

    confidence: Confidence
    cause: str
    fix: str
    command: str
    defaults: Mapping[str, str]
    from_log: Mapping[str, str]

    def filled(self, template: str, quoted: bool = True) -> str:
        """Unless `quoted` is turned off, each value from the log is one word for a shell."""

        def value(placeholder: re.Match[str]) -> str:
            name = placeholder[1]
            text = self.from_log.get(name, "")
            if text and text.isprintable() and text[0] != "-" and len(text) <= _LONGEST_VALUE:
                return shlex.quote(text) if quoted else text
            return self.defaults.get(name, name.upper())

        return _PLACEHOLDER.sub(value, as_started(template)).strip()


class Rule(Model):
    kind: str = Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")
    role: Literal["cause", "symptom", "notice"] = "cause"
    confidence: Confidence = "certain"
    cause: str
    fix: str
    command: _Command = ""
    cases: list[Case] = Field(default_factory=list)
    values: dict[str, str] = Field(default_factory=dict)
    forms: list[Form] = Field(min_length=1)

    def cases_of(self, form: Form) -> list[Case]:
        return self.cases if form.cases is None else form.cases

    def advice_in(self, form: Form, case: Case, from_log: Mapping[str, str]) -> Advice:
        def nearest(key: str) -> Any:
            return next(v for each in (case, form, self) if (v := getattr(each, key)) is not None)

        texts = {key: nearest(key) for key in ("confidence", "cause", "fix", "command")}
        return Advice(**texts, defaults=self.values | form.values, from_log=from_log)

    def advice(self, form: Form, from_log: Mapping[str, str]) -> Advice:
        for case in self.cases_of(form):
            if (met := case.conditions_met(form.values | dict(from_log))) is not None:
                return self.advice_in(form, case, {**from_log, **met})
        return self.advice_in(form, form, from_log)

    @model_validator(mode="after")
    def _complete(self) -> "Rule":
        of_any = set[str]().union(*(form.names() for form in self.forms))
        for form in self.forms:
            for case in (form, *self.cases_of(form)):
                advice = self.advice_in(form, case, {})
                used = set(_PLACEHOLDER.findall(f"{advice.cause} {advice.fix} {advice.command}"))
                known = form.names() if case is form else of_any | case.names()
                if missing := sorted(used - known - self.values.keys()):
                    raise ValueError(
                        f"nothing fills {{{missing[0]}}} for '{form.text or form.missing}': "
                        f"capture it with (?P<{missing[0]}>...), or set it under values"
                    )
        return self


class RuleFile(Versioned):
    rules: list[Rule]


def rule_files(paths: Iterable[Path]) -> list[Path]:
    """The files themselves, and the YAML files in the folders."""
    files = []
    for path in paths:
        inside = sorted(path.glob("*.y*ml")) if path.is_dir() else [path]
        if not inside:
            raise BadInput(f"the folder {path} holds no .yaml file of rules")
        files += inside
    return files


@cache
def bundled_rules() -> tuple[Rule, ...]:
    files = (load_bundled(RuleFile, path) for path in rule_files([BUNDLED]))
    return tuple(rule for file in files for rule in file.rules)
