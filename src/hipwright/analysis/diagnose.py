"""From a failed build's log to its cause and a fix."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hipwright.analysis import origins
from hipwright.analysis.advice import UNKNOWN as UNKNOWN
from hipwright.analysis.advice import Advice, advice_for, advice_for_unknown
from hipwright.analysis.facts import Facts
from hipwright.analysis.first_error import LogError, Rank
from hipwright.analysis.logfile import Log
from hipwright.analysis.matching import Match
from hipwright.analysis.own_build import fix_in_own_build
from hipwright.analysis.reading import Reading, read
from hipwright.analysis.rules import Confidence, Role, Rule, RuleFile, bundled_rules, rule_files
from hipwright.analysis.runs import BUILD_LOG, Build, Request, log_in, summary_beside
from hipwright.errors import BadInput, unknown
from hipwright.machine.host import Host
from hipwright.secrets import Redactor
from hipwright.workspace.yamlfile import load

FORMAT = 1
# An error this close before a known cause is taken for a part of the same failure.
_SAME_FAILURE_LINES = 40
_LONGEST_TEXT = 1000
_NEEDS_UNIX_TOOLS = re.compile(r"\b(?:grep|find) ")
_HEDGES = {
    "certain": "",
    "likely": "Probably: ",
    "guess": "A guess: ",
    "symptom": "Only the symptom is known: ",
}


@dataclass(frozen=True)
class Finding:
    """A cause and its fix, which ends with any `command`. `part` names the file within a zip."""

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
    symptom: bool = False
    """It says what broke, and not why."""
    checked: dict[str, str] = field(default_factory=dict)
    """The facts that it rests on."""


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Finding]
    notes: list[str]

    def as_json(self) -> dict[str, object]:
        findings = [vars(finding) for finding in self.findings]
        return {"format": FORMAT, "findings": findings, "notes": self.notes}


@dataclass(frozen=True)
class _Candidate:
    finding: Finding
    role: Role
    order: int
    matched: str
    """The kind of the rule that fitted the line, whatever the facts showed behind it."""
    explains: Sequence[str] = ()


def _shown(text: str, around: str = "") -> str:
    text = Redactor()(text.strip())
    start = max(0, text.find(around) - _LONGEST_TEXT // 2) if len(text) > _LONGEST_TEXT else 0
    return text[start : start + _LONGEST_TEXT]


def _for_windows(command: str) -> str:
    """A setting in PowerShell's syntax. A command that needs a Linux system is left out."""
    if re.fullmatch(r"export(?: \w+=[\w.]+)+", command):
        return "; ".join(
            re.sub(r"(\w+)=(.*)", r'$env:\1="\2"', word) for word in command.split()[1:]
        )
    return "" if command.startswith(("sudo ", "export ", "apt-file ", "gdb ")) else command


def _finding(
    advice: Advice, request: Request | None, line: int, text: str, part: str | None
) -> Finding:
    if request:
        fix, command = fix_in_own_build(advice, request)
    else:
        fix, command = advice.filled(advice.fix, quoted=False), advice.filled(advice.command)
        if advice.facts.get("system") == "windows":
            command = _for_windows(command)
            if advice.is_check and _NEEDS_UNIX_TOOLS.search(command):
                fix += "\nThe command needs a shell such as Git Bash."
    cause = advice.filled(advice.cause, quoted=False)
    if advice.kind == UNKNOWN:
        cause = f"{cause} {advice.facts.get('message')}"
    else:
        cause = _HEDGES["symptom" if advice.is_symptom else advice.confidence] + cause
    redact = Redactor()
    return Finding(
        kind=advice.kind,
        cause=redact(cause),
        fix=f"{redact(advice.ruled_out)} {fix}\n{command}".strip(),
        line=line,
        text=text,
        command=command or None,
        part=part,
        confidence=advice.confidence,
        symptom=advice.is_symptom,
        checked=redact.variables(advice.checked()),
    )


@dataclass(frozen=True)
class _Judge:
    """What all findings of one log are judged by."""

    rules: Sequence[Rule]
    facts: Facts
    request: Request | None

    def known(self, match: Match) -> _Candidate:
        advice = advice_for(match.rule, match.form, self.facts.adding(match.values), self.rules)
        text = _shown(match.text, match.word)
        finding = _finding(advice, self.request, match.line, text, match.part)
        return _Candidate(finding, match.role, match.order, match.rule.kind, match.form.explains)

    def unknown(self, error: LogError) -> _Candidate:
        redact = Redactor()
        stated = {
            "line": _shown(error.statement),
            "nearby": redact(error.nearby),
            "traceback": redact(error.traceback),
        }
        stated |= {"message": _shown(error.whole_message), "rank": error.rank.name.lower()}
        advice = advice_for_unknown(self.facts.adding(stated), self.rules)
        finding = _finding(advice, self.request, error.line, _shown(error.text), error.part)
        role: Role = "symptom" if error.rank <= Rank.LIKELY else "notice"
        return _Candidate(finding, role, error.order, UNKNOWN)


def _is_explained(error: LogError, known: Sequence[_Candidate]) -> bool:
    """Whether a rule knows the failure that this error is a part of."""
    if error.rank is Rank.BARE and any(candidate.order == error.order for candidate in known):
        return True
    failures = [candidate for candidate in known if candidate.role in ("cause", "symptom")]
    if error.rank > Rank.FATAL:
        return bool(failures)
    return any(failure.order <= error.last_order + _SAME_FAILURE_LINES for failure in failures)


def _place(candidate: _Candidate) -> tuple[bool, int]:
    handicap = _SAME_FAILURE_LINES if candidate.role == "symptom" else 0
    return candidate.role == "notice", candidate.order + handicap


def _reasoned(error: LogError, sequels: Sequence[LogError], judge: _Judge) -> _Candidate:
    """The cause that an error shows, or else the first that one of its sequels shows."""
    first = judge.unknown(error)
    if first.finding.kind != UNKNOWN:
        return first
    later = map(judge.unknown, sequels)
    return next((found for found in later if found.finding.kind != UNKNOWN), first)


def _only_symptoms_follow(error: LogError, known: Sequence[_Candidate]) -> bool:
    """Whether all known failures come after this error, and none of them says why."""
    failures = (candidate for candidate in known if candidate.role in ("cause", "symptom"))
    return error.rank <= Rank.LIKELY and all(
        failure.finding.symptom and failure.order > error.last_order for failure in failures
    )


def _root_cause_first(reading: Reading, judge: _Judge) -> list[Finding]:
    candidates, error = list(map(judge.known, reading.matches)), reading.error
    if error and not _is_explained(error, candidates):
        reasoned = _reasoned(error, reading.sequels, judge)
        # Working programs print such lines too, so one counts only if it shows a cause.
        if error.rank is not Rank.BARE or reasoned.finding.kind != UNKNOWN:
            candidates.append(reasoned)
    elif error and _only_symptoms_follow(error, candidates):
        earlier = judge.unknown(error)
        if earlier.finding.confidence != "guess":
            candidates.append(earlier)
    ranked = sorted((found for found in candidates if found.role != "clue"), key=_place)
    if not ranked:
        return []
    explanations = [
        candidate
        for candidate in candidates
        if ranked[0].matched in candidate.explains and candidate.order <= ranked[0].order
    ]
    by_kind: dict[str, Finding] = {}
    for candidate in explanations + ranked:
        by_kind.setdefault(candidate.finding.kind, candidate.finding)
    return list(by_kind.values())


def _on_host(finding: Finding, builds: Sequence[Build]) -> Finding:
    if place := origins.place_in(finding.text, builds):
        finding = replace(finding, file=str(place[0]), file_line=place[1])
    for build in builds:
        if build.tree and build.tree_inside:
            cause = finding.cause.replace(f"{build.tree_inside}/", f"{build.tree}/")
            finding = replace(finding, cause=cause)
    return finding


def diagnose_log(
    log: Path, rules: Sequence[Rule] = (), tree: Path | None = None, host: Host | None = None
) -> Diagnosis:
    """Read a log or a run's directory. `rules` are tried before the bundled ones.

    `host` is the machine that wrote the log. A build of hipwright's has its toolchain instead.
    """
    source = Log(log_in(log, BUILD_LOG))
    run = summary_beside(source.path)
    # Another package's build may have gone on after it, or have met errors that it expected.
    failed = run.failed if run.trees[len(run.builds) :] and source.path.name == BUILD_LOG else None
    part = failed.log_lines if failed else None
    rules = [*rules, *bundled_rules()]
    reading = read(source, rules, part)
    request = run.request or (Request() if "toolchain" in reading.circumstances else None)
    stated = reading.circumstances | (request.values() if request else {})
    if run.request:
        stated = {name: value for name, value in stated.items() if not name.startswith("$")}
    facts = Facts(stated, run.host() if request else host or Host())
    findings = _root_cause_first(reading, _Judge(rules, facts, request))
    builds = [Build(tree=tree.absolute())] if tree else [failed] if failed else run.builds[-1:]
    origins.forget_files()
    return Diagnosis([_on_host(finding, builds) for finding in findings], source.notes)


def first_error(log: Path) -> LogError | None:
    """The first error of a compiler, a linker or CMake, or failing that of any other tool."""
    error = read(Log(log_in(log, BUILD_LOG)), ()).error
    return None if error and error.rank is Rank.BARE else error


def load_rules(paths: Iterable[Path]) -> list[Rule]:
    """Read a user's rule files, and try each form on its own example."""
    rules = []
    with TemporaryDirectory() as folder:
        example = Path(folder, "example.log")
        for path in rule_files(paths):
            for rule in load(RuleFile, path).rules:
                for form in (form for form in rule.forms if not form.behind):
                    example.write_text(form.example, "utf-8", "replace")
                    if not read(Log(example), [rule.model_copy(update={"forms": [form]})]).matches:
                        raise BadInput(
                            f"{path}: '{form.label}' of {rule.kind} does not fit its own example",
                            "The example needs a line with that text, which is not a compiler "
                            "warning or quoted source and which the patterns fit.",
                        )
                rules.append((path, rule))
    kinds = {rule.kind for rule in bundled_rules()} | {rule.kind for _, rule in rules}
    for path, rule in rules:
        if strange := {kind for form in rule.forms for kind in form.behind} - kinds:
            error = unknown("kind", min(strange), sorted(kinds))
            raise BadInput(f"{path}: {error.message}", error.hint)
    return [rule for _, rule in rules]
