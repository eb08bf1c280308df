"""From a failed build's log to its cause and a fix."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hipwright.analysis import origins
from hipwright.analysis.first_error import ErrorFinder, LogError, Rank, is_warning
from hipwright.analysis.logfile import Log
from hipwright.analysis.matching import Circumstances, Match, Matcher
from hipwright.analysis.own_build import fix_in_own_build
from hipwright.analysis.rules import Confidence, Role, Rule, RuleFile, bundled_rules, rule_files
from hipwright.analysis.runs import BUILD_LOG, Build, Request, log_in, summary_beside
from hipwright.analysis.scan import scan
from hipwright.errors import BadInput
from hipwright.recipe.gfx import table
from hipwright.recipe.gfx_siblings import override_value
from hipwright.recipe.yamlfile import load
from hipwright.secrets import Redactor

FORMAT = 1
UNKNOWN = "unknown"
# An error this close before a known cause is taken for a part of the same failure.
_SAME_FAILURE_LINES = 40
_LONGEST_TEXT = 1000
# What a log has that often is no cause any more, but follows from one.
_MOST_LINES_OF_A_WORD = 1000
_HEDGES = {"certain": "", "likely": "Probably: ", "guess": "A guess: "}


@dataclass(frozen=True)
class Finding:
    """`fix` ends with `command`, if there is one. `part` names the file within a zip."""

    kind: str
    cause: str
    fix: str
    line: int
    text: str
    command: str | None = None
    part: str | None = None
    confidence: Confidence = "certain"
    file: str | None = None
    file_line: int | None = None


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Finding]
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        findings = [vars(each) for each in self.findings]
        return {"format": FORMAT, "findings": findings, "notes": self.notes}


@dataclass(frozen=True)
class _Candidate:
    finding: Finding
    role: Role
    order: int
    explains: Sequence[str] = ()


@dataclass(frozen=True)
class _Reading:
    matches: list[Match]
    error: LogError | None
    circumstances: dict[str, str]


def _read(log: Log, rules: Iterable[Rule], part: tuple[int, int] | None = None) -> _Reading:
    """`part` has the first and the last line that can hold the cause."""
    matcher, errors, circumstances = readers = Matcher(rules), ErrorFinder(), Circumstances()
    words = set[str]().union(*(each.words for each in readers))
    lines: Counter[str] = Counter()
    for hit in scan(log, words):
        is_outside = part and not part[0] <= hit.number <= part[1]
        for reader in [circumstances] if is_outside else readers:
            if not hit.words.isdisjoint(reader.words):
                reader.read(hit)
        if not (is_outside or is_warning(hit.text)):
            lines.update(hit.words)
        for word in hit.words & words:
            if lines[word] >= _MOST_LINES_OF_A_WORD:
                words.discard(word)
            elif not any(word in each.words for each in readers):
                words.discard(word)
                del lines[word]
    if common := [word for word, count in lines.items() if count >= _MOST_LINES_OF_A_WORD]:
        log.notes.append(
            f"over {_MOST_LINES_OF_A_WORD} lines hold {' or '.join(map(repr, sorted(common)))}; "
            "the later ones were examined only at the end of the log"
        )
    return _Reading(list(matcher.found.values()), errors.first(), circumstances.values())


def _shown(text: str, around: str = "") -> str:
    text = Redactor()(text.strip())
    start = max(0, text.find(around) - _LONGEST_TEXT // 2) if len(text) > _LONGEST_TEXT else 0
    return text[start : start + _LONGEST_TEXT]


def _known(match: Match, circumstances: dict[str, str], request: Request | None) -> _Candidate:
    values = circumstances | (request.values() if request else {}) | match.values
    if "gfx" in values and (sibling := table().sibling_of(values["gfx"])):
        values |= {"sibling": sibling, "override": override_value(sibling)}
    advice = match.rule.advice(match.form, values)
    if request:
        fix, command = fix_in_own_build(advice, request)
    else:
        fix, command = advice.filled(advice.fix), advice.filled(advice.command)
    finding = Finding(
        kind=match.rule.kind,
        cause=_HEDGES[advice.confidence] + advice.filled(advice.cause),
        fix=f"{fix}\n{command}".strip(),
        line=match.line,
        text=_shown(match.text, match.word),
        command=command or None,
        part=match.part,
        confidence=advice.confidence,
    )
    return _Candidate(finding, match.role, match.order, match.form.explains)


def _unknown(error: LogError) -> _Candidate:
    cause = f"No rule fits. The first error is: {_shown(error.whole_message)}"
    fix = "Start at this line: the errors after it often follow from it."
    finding = Finding(UNKNOWN, cause, fix, error.line, _shown(error.text), part=error.part)
    role: Role = "symptom" if error.rank is Rank.FATAL else "notice"
    return _Candidate(replace(finding, confidence="guess"), role, error.order)


def _root_cause_first(candidates: list[_Candidate], error: LogError | None) -> list[Finding]:
    failures = [each for each in candidates if each.role in ("cause", "symptom")]
    if error and not any(
        error.rank > Rank.FATAL or each.order <= error.last_order + _SAME_FAILURE_LINES
        for each in failures
    ):
        candidates = [*candidates, _unknown(error)]

    def place(each: _Candidate) -> tuple[bool, int]:
        handicap = _SAME_FAILURE_LINES if each.role == "symptom" else 0
        return each.role == "notice", each.order + handicap

    ranked = sorted((each for each in candidates if each.role != "clue"), key=place)
    explanations = [
        each
        for first in ranked[:1]
        for each in candidates
        if first.finding.kind in each.explains and each.order <= first.order
    ]
    by_kind: dict[str, Finding] = {}
    for each in explanations + ranked:
        by_kind.setdefault(each.finding.kind, each.finding)
    return list(by_kind.values())


def _on_host(finding: Finding, builds: Sequence[Build]) -> Finding:
    if place := origins.place_in(finding.text, builds):
        finding = replace(finding, file=str(place[0]), file_line=place[1])
    for build in builds:
        if build.tree and build.tree_inside:
            cause = finding.cause.replace(f"{build.tree_inside}/", f"{build.tree}/")
            finding = replace(finding, cause=cause)
    return finding


def diagnose_log(log: Path, rules: Sequence[Rule] = (), tree: Path | None = None) -> Diagnosis:
    """Read a log or a run's folder. `rules` are tried before the bundled ones."""
    source = Log(log_in(log, BUILD_LOG))
    run = summary_beside(source.path)
    # Another package's build may have gone on after it, or have met errors that it expected.
    failed = run.failed if run.trees[len(run.builds) :] and source.path.name == BUILD_LOG else None
    part = failed.log_lines if failed else None
    reading = _read(source, [*rules, *bundled_rules()], part)
    request = run.request or (Request() if "toolchain" in reading.circumstances else None)
    candidates = [_known(each, reading.circumstances, request) for each in reading.matches]
    builds = [Build(tree=tree.absolute())] if tree else [failed] if failed else run.builds[-1:]
    origins.forget_files()
    findings = [_on_host(each, builds) for each in _root_cause_first(candidates, reading.error)]
    return Diagnosis(findings, source.notes)


def first_error(log: Path) -> LogError | None:
    """The first error of a compiler, a linker or CMake, or failing that of any other tool."""
    return _read(Log(log_in(log, BUILD_LOG)), ()).error


def load_rules(paths: Iterable[Path]) -> list[Rule]:
    """Read a user's rule files, and try each form on its own example."""
    rules = []
    with TemporaryDirectory() as folder:
        example = Path(folder, "example.log")
        for path in rule_files(paths):
            for rule in load(RuleFile, path).rules:
                for form in rule.forms:
                    example.write_text(form.example, "utf-8", "replace")
                    if not _read(Log(example), [rule.model_copy(update={"forms": [form]})]).matches:
                        raise BadInput(
                            f"{path}: '{form.text or form.missing}' of {rule.kind} "
                            "does not fit its own example",
                            "The example needs a line with that text, which is not a compiler "
                            "warning or quoted source and which the patterns fit.",
                        )
                rules.append(rule)
    return rules
