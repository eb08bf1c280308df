"""Diagnosis rules: their YAML format, and what it means for one to fit a line."""

import re
import shlex
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, model_validator

from hipwright.analysis.facts import fact_names
from hipwright.analysis.patterns import FixedText, Pattern, compiled, groups
from hipwright.analysis.redundant import exported_by
from hipwright.analysis.wordings import Thing, Wording, about, wordings
from hipwright.errors import BadInput, unknown
from hipwright.workspace.yamlfile import Model, Versioned, load_bundled

BUNDLED = Path(__file__).with_name("rules")
Role = Literal["cause", "symptom", "notice", "clue"]
Confidence = Literal["certain", "likely", "guess"]
Conditions = dict[str, Pattern]
PLACEHOLDER = re.compile(r"(?<![$%])\{([a-z_]+)\}")
_GFX = re.compile(r"(?<![a-z])(gfx[0-9a-f]{3,4})(?![0-9a-z])")
# Other targets nearby may be another job's, or the very ones that the GPU is not.
_FAILED_GFX = re.compile(
    r"errors? generated when compiling for (gfx\w{3,4})|(gfx\w{3,4})\S{0,30} - \[Not Found"
)
_OF_ANY_FORM = {"line", "nearby", "message", "traceback", "toolchain", "suite"}
_OF_A_MISSING = {"thing", "name", "file", "scope", "stage", "stem", "package", "header"}
_OF_A_MISSING |= {"component", "amd", "debian", "needs", "have", "directory"}


def _pasteable(command: str) -> str:
    """Refuse quotes around a placeholder, which would undo the quoting of its value."""
    for placeholder in PLACEHOLDER.finditer(command):
        try:
            shlex.split(command[: placeholder.start()])
        except ValueError as error:
            raise ValueError(f"take {placeholder[0]} out of the quotes around it") from error
    return command.strip()


_Command = Annotated[str, AfterValidator(_pasteable)]


def _check_names(names: Iterable[str], known: set[str]) -> None:
    """Refuse a misspelt name, whose condition would never count."""
    for name in names:
        if name not in known and not name.startswith("$"):
            error = unknown("value", name, sorted(known))
            raise ValueError(f"{error.message}. {error.hint}")


class Outcome(Model):
    """One possibility that a check can show, and its fix."""

    sign: str
    """How the output shows it, in words that follow "If"."""
    fix: str
    """A sentence, with placeholders."""
    command: _Command = ""
    """A shell command, which is given once the facts have settled on this outcome."""
    when: Conditions = Field(default_factory=dict)
    """Patterns for facts. If all of them match, this outcome is the fix."""
    needs: Conditions = Field(default_factory=dict)
    """Patterns for facts. If one is known and does not match, this outcome is dropped."""


class Check(Model):
    """A command whose output decides between fixes."""

    command: _Command
    """A shell command that changes no file. It can turn on a log for the next run."""
    shows: str
    """A sentence that says what it prints."""
    outcomes: list[Outcome] = Field(min_length=2, max_length=4)
    """Two to four possibilities, the most common first. If the facts leave one, it is the fix."""

    def text(self, outcomes: Iterable[Outcome]) -> str:
        lines = [f"  - If {outcome.sign}: {outcome.fix}" for outcome in outcomes]
        return "\n".join([f"Check before you change anything. {self.shows}", *lines])


class _Claims(Model):
    """What must hold for a cause and for a fix, and what proves the cause."""

    cause_needs: Conditions = Field(default_factory=dict)
    """Patterns for facts. If one is known and does not match, the cause is dropped."""
    fix_needs: Conditions = Field(default_factory=dict)
    """Patterns for facts. If one is known and does not match, the fix is dropped."""
    confirmed_by: Conditions = Field(default_factory=dict)
    """Patterns for facts. If all of them match, the cause is `certain`."""
    check: Check | None = None
    """In place of `fix` and `command`, where the line leaves several fixes open."""

    def asked_facts(self) -> list[str]:
        """The facts that its conditions ask about, apart from those in its own `when`."""
        names = [*self.cause_needs, *self.fix_needs, *self.confirmed_by]
        for outcome in self.outcomes():
            names += [*outcome.when, *outcome.needs]
        return names

    def outcomes(self) -> list[Outcome]:
        return self.check.outcomes if self.check else []


class Case(_Claims):
    """What replaces a rule's advice when each value in `when` matches its pattern."""

    when: Conditions = Field(default_factory=dict)
    """A pattern for each value or fact that it names. One that is not known is empty. A form with
    `text` or `missing` sees only values."""
    confidence: Confidence | None = None
    """Replaces the rule's."""
    cause: str | None = None
    """Replaces the rule's, and the conditions for it."""
    fix: str | None = None
    """Replaces the rule's, and the conditions for it."""
    command: _Command | None = None
    """Replaces the rule's."""

    def names(self) -> set[str]:
        """The placeholders that it fills."""
        return {name for pattern in self.when.values() for name in compiled(pattern).groupindex}

    def conditions_met(self, values: Mapping[str, str]) -> dict[str, str] | None:
        """What the conditions capture, or None if one fails. An unknown value is empty."""
        captured: dict[str, str] = {}
        for name, pattern in self.when.items():
            if (found := groups(pattern, values.get(name, ""))) is None:
                return None
            captured |= found
        return captured


class Form(Case):
    """One wording of a failure, each tool's wording of it, or the facts behind another kind."""

    text: FixedText | None = None
    """Fixed text that the line holds. Choose rare words, since every line with them is examined."""
    missing: Thing | None = None
    """In place of `text`, each tool's wording for a missing `symbol`, `declaration`, `header`,
    `library`, `cmake-package`, `program`, `module` or `requirement`."""
    behind: list[str] = Field(default_factory=list)
    """In place of `text`, kinds of finding, or `unknown`. The rule replaces such a finding if the
    facts match `when`."""
    pattern: Pattern | None = None
    """The line must match this."""
    before: Pattern | None = None
    """This must match the line joined by single spaces with the 12 lines before it."""
    after: Pattern | None = None
    """This must match the line joined by single spaces with the 12 lines after it."""
    unless: Pattern | None = None
    """The line must not match this."""
    unless_nearby: Pattern | None = None
    """This must not match the line joined with the 12 lines on both sides."""
    role: Role | None = None
    """Replaces the rule's. It can also be `clue`, for a line that may be a warning and is shown
    only for what it `explains`."""
    explains: list[str] = Field(default_factory=list)
    """Kinds of failure. If the log's failure is one of them and comes later, this is its cause."""
    cases: list[Case] | None = None
    """Replaces the rule's."""
    values: dict[str, str] = Field(default_factory=dict)
    """What a placeholder stands for if nothing else fills it."""
    example: str = ""
    """Lines that the form must match, which are tried when the file is loaded. If they start with
    an exception's class, the form also matches the message alone, in a log with no other failure. A
    form with `behind` needs none."""

    @model_validator(mode="after")
    def _searchable(self) -> "Form":
        if sum(map(bool, (self.text, self.missing, self.behind))) != 1:
            raise ValueError("a form has one of 'text', 'missing' and 'behind'")
        if not (self.example or self.behind):
            raise ValueError("a form with 'text' or 'missing' needs an 'example'")
        if self.role == "clue" and not self.explains:
            raise ValueError("a clue needs 'explains', the kinds of failure that it leads to")
        return self

    @property
    def label(self) -> str:
        return self.text or self.missing or ", ".join(self.behind)

    def wordings(self) -> list[Wording]:
        if self.behind:
            return []
        if self.missing:
            return wordings().missing[self.missing]
        return [Wording.model_construct(text=self.text or "", example=self.example)]

    def names(self) -> set[str]:
        patterns = filter(None, (self.pattern, self.before, self.after))
        given = _OF_ANY_FORM | fact_names() | set(self.values)
        if not self.text:
            given |= _OF_A_MISSING
        return given.union(super().names(), *(compiled(pattern).groupindex for pattern in patterns))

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
            values["gfx"] = values["failed_gfx"] = "".join(target.groups(""))
        passages = (f"{before} {line}", f"{line} {after}", line)
        for pattern, passage in zip((self.before, self.after, self.pattern), passages, strict=True):
            if (found := groups(pattern, passage) if pattern else {}) is None:
                return None
            values |= found
        if self.missing:
            values |= {"thing": self.missing} | about(self.missing, values["name"])
        met = self.conditions_met(values)
        return None if met is None else values | met


class Rule(_Claims):
    kind: str = Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")
    """The finding's name, in lower case with hyphens."""
    role: Literal["cause", "symptom", "notice"] = "cause"
    """`cause`, the default, `symptom`, or `notice` for what did not stop the build. A symptom
    yields to a cause nearby. One that is `certain` without a fact is shown only as a symptom."""
    confidence: Confidence = "certain"
    """`certain`, the default, if the line itself states the cause. Otherwise `likely` or
    `guess`."""
    cause: str
    """A sentence, with `{name}` placeholders."""
    fix: str = ""
    """A sentence, with placeholders. A rule has this or `check`."""
    command: _Command = ""
    """A shell command, with placeholders. Do not put quotes around one."""
    cases: list[Case] = Field(default_factory=list)
    """Variants of the advice. The first that matches and is not dropped wins."""
    otherwise: list[Case] = Field(default_factory=list)
    """Cases to try if the rule's own fix is dropped."""
    values: dict[str, str] = Field(default_factory=dict)
    """What a placeholder stands for if nothing else fills it."""
    forms: list[Form] = Field(min_length=1)
    """The wordings of the failure. The first form that matches a line takes it."""

    def cases_of(self, form: Form) -> list[Case]:
        return self.cases if form.cases is None else form.cases

    def check_of(self, form: Form, case: Case) -> Check | None:
        """The innermost check, unless a level inside it has a fix."""
        levels: list[Rule | Case] = [case, form, self]
        return next((level.check for level in levels if level.check or level.fix), None)

    def texts(self, form: Form, case: Case) -> tuple[str, str, str]:
        """The cause, the fix and the command, each from the innermost level that has it."""
        cause = case.cause or form.cause or self.cause
        if check := self.check_of(form, case):
            return cause, check.text(check.outcomes), check.command
        commands = (case.command, form.command, self.command)
        command = next(text for text in commands if text is not None)
        return cause, case.fix or form.fix or self.fix, command

    def variables(self) -> set[str]:
        """The environment variables that it asks about or sets."""
        names: set[str] = set()
        cases = [*self.forms, *self.cases, *self.otherwise]
        cases += [case for form in self.forms for case in form.cases or ()]
        for case in cases:
            names.update(name[1:] for name in case.when if name.startswith("$"))
        levels: list[Rule | Case] = [self, *cases]
        for level in levels:
            names.update(name[1:] for name in level.asked_facts() if name.startswith("$"))
            for source in (level, *level.outcomes()):
                names.update(exported_by(source.command or ""))
        return names

    @model_validator(mode="after")
    def _has_one_kind_of_advice(self) -> "Rule":
        if bool(self.fix) == bool(self.check) or (self.check and self.command):
            raise ValueError("a rule has either 'fix', with any 'command', or 'check'")
        for form in self.forms:
            for case in (form, *self.cases_of(form), *self.otherwise):
                if (case.check and case.fix) or (case.command and self.check_of(form, case)):
                    raise ValueError(
                        f"a 'check' hides the 'fix' or 'command' for '{form.label}': "
                        "give a check alone, and a command with its fix"
                    )
        return self

    @model_validator(mode="after")
    def _complete(self) -> "Rule":
        of_any = set[str]().union(*(form.names() for form in self.forms))
        for form in self.forms:
            for case in (form, *self.cases_of(form), *self.otherwise):
                texts = list(self.texts(form, case))
                if check := self.check_of(form, case):
                    texts += [outcome.command for outcome in check.outcomes]
                used = set(PLACEHOLDER.findall(" ".join(texts)))
                known = form.names() if case is form else of_any | case.names()
                for level in (case, self):
                    _check_names(level.asked_facts(), of_any | case.names() | set(self.values))
                if missing := sorted(used - known - self.values.keys()):
                    raise ValueError(
                        f"nothing fills {{{missing[0]}}} for '{form.label}': "
                        f"capture it with (?P<{missing[0]}>...), or set it under values"
                    )
        return self


class RuleFile(Versioned):
    rules: list[Rule]
    """The rules, which are tried in order."""


def rule_files(paths: Iterable[Path]) -> list[Path]:
    """The files themselves, and the YAML files in the directories."""
    files = []
    for path in paths:
        inside = sorted(path.glob("*.y*ml")) if path.is_dir() else [path]
        if not inside:
            raise BadInput(f"the directory {path} holds no .yaml file of rules")
        files += inside
    return files


@cache
def bundled_rules() -> tuple[Rule, ...]:
    files = (load_bundled(RuleFile, path) for path in rule_files([BUNDLED]))
    return tuple(rule for file in files for rule in file.rules)
