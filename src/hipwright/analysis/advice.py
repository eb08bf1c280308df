"""From a line that fits a rule to the cause and the fix that the facts leave standing."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hipwright.analysis.facts import Facts, fact_names
from hipwright.analysis.patterns import groups
from hipwright.analysis.redundant import why_redundant
from hipwright.analysis.rules import PLACEHOLDER, Case, Check, Conditions, Confidence, Form, Rule
from hipwright.analysis.wordings import hip_status_in
from hipwright.program import as_started

UNKNOWN = "unknown"
_LONGEST_VALUE = 500
# These only restate the error, so a finding does not list them as checked.
_OF_THE_MESSAGE = {"place", "complaint", "subject"}
_NO_FIX_LEFT = "The usual fix does not apply here. This checks the machine and its packages."
_DOCTOR = "hipwright doctor --python python3"


@dataclass(frozen=True)
class Advice:
    """A cause and a fix, whose texts still hold their placeholders."""

    kind: str
    confidence: Confidence
    cause: str
    fix: str
    command: str
    defaults: Mapping[str, str]
    facts: Facts
    is_symptom: bool = False
    """It says what broke, and not why."""
    decided_by: Sequence[str] = ()
    """The names of the values that chose or confirmed it."""
    ruled_out: str = ""
    """Why an earlier fix was dropped."""
    is_check: bool = False
    """Several fixes are open, and the command's output decides between them."""

    def filled(self, template: str, quoted: bool = True) -> str:
        """A text with its placeholders filled. With `quoted`, each value is one shell word."""

        def value(name: str) -> str:
            text = self.facts.get(name)
            if text and text.isprintable() and text[0] != "-" and len(text) <= _LONGEST_VALUE:
                return shlex.quote(text) if quoted else text
            return self.defaults.get(name, name.upper())

        return PLACEHOLDER.sub(lambda found: value(found[1]), as_started(template)).strip()

    def checked(self) -> dict[str, str]:
        """The facts that it rests on."""
        shown = fact_names() - _OF_THE_MESSAGE
        names = (name for name in self.decided_by if name in shown or name[0] == "$")
        return {name: value for name in names if (value := self.facts.get(name))}


def _met(conditions: Conditions, facts: Facts, form: Form) -> dict[str, str] | None:
    """What the conditions capture, or None if one fails. A value that is not known is empty."""
    captured: dict[str, str] = {}
    for name, pattern in conditions.items():
        found = groups(pattern, facts.get(name) or form.values.get(name, ""))
        if found is None:
            return None
        captured |= found
    return captured


def _is_refuted(conditions: Conditions | None, facts: Facts) -> bool:
    """Whether a fact that is known speaks against a claim."""
    for name, pattern in (conditions or {}).items():
        value = facts.get(name)
        if value is not None and groups(pattern, value) is None:
            return True
    return False


def _narrowed(advice: Advice, check: Check, form: Form) -> Advice:
    """The fix that the facts settle on, or else the check with the outcomes that they leave."""
    facts = advice.facts
    left = [outcome for outcome in check.outcomes if not _is_refuted(outcome.needs, facts)]
    if not left:
        return replace(advice, fix=_NO_FIX_LEFT, command=_DOCTOR)
    dropped = [outcome for outcome in check.outcomes if outcome not in left]
    decided_by = [*advice.decided_by, *(name for outcome in dropped for name in outcome.needs)]
    for outcome in left:
        is_shown = bool(outcome.when) and _met(outcome.when, facts, form) is not None
        if is_shown:
            decided_by += outcome.when
        if is_shown or len(left) == 1:
            return replace(advice, fix=outcome.fix, command=outcome.command, decided_by=decided_by)
    return replace(advice, fix=check.text(left), decided_by=decided_by, is_check=True)


def advice_in(rule: Rule, form: Form, case: Case, facts: Facts) -> Advice | None:
    """One case's advice, or None if the facts speak against its cause."""
    claims = (
        level for level in (case, form) if level.cause or level.cause_needs or level.confirmed_by
    )
    of_cause = next(claims, rule)
    if _is_refuted(of_cause.cause_needs, facts):
        return None
    proof = of_cause.confirmed_by or {}
    is_confirmed = bool(proof) and _met(proof, facts, form) is not None
    confidence = case.confidence or form.confidence or rule.confidence
    is_symptom = (form.role or rule.role) == "symptom" and confidence == "certain"
    if is_confirmed:
        confidence, is_symptom = "certain", False
    cause, fix, command = rule.texts(form, case)
    advice = Advice(
        kind=rule.kind,
        confidence="guess" if is_symptom else confidence,
        cause=cause,
        fix=fix,
        command=command,
        defaults=rule.values | form.values,
        facts=facts,
        is_symptom=is_symptom,
        decided_by=[*form.when, *case.when, *(proof if is_confirmed else ())],
    )
    check = rule.check_of(form, case)
    return _narrowed(advice, check, form) if check else advice


def _advise(rule: Rule, form: Form, facts: Facts) -> Advice | None:
    """The advice of the first case whose fix stands: `cases`, the rule's own, then `otherwise`."""
    dropped: Advice | None = None
    reason = ""
    for case in (*rule.cases_of(form), form, *rule.otherwise):
        captured = {} if case is form else _met(case.when, facts, form)
        if captured is None:
            continue
        advice = advice_in(rule, form, case, facts.adding(captured))
        if not advice:
            continue
        fixes = (level for level in (case, form) if level.fix or level.check or level.fix_needs)
        of_fix = next(fixes, rule)
        # A check that turns on a log still says how to read it where the log is on already.
        command = "" if advice.is_check else advice.filled(advice.command)
        redundant = why_redundant(command, advice.facts)
        if not (redundant or _is_refuted(of_fix.fix_needs, facts)):
            return replace(advice, ruled_out=reason)
        dropped, reason = dropped or advice, reason or redundant or ""
    if not dropped:
        return None
    return replace(dropped, fix=_NO_FIX_LEFT, command=_DOCTOR, ruled_out=reason)


def _behind(kind: str, facts: Facts, rules: Sequence[Rule], seen: set[str]) -> Advice | None:
    """The first cause that the facts show behind a failure of this kind."""
    for rule in (rule for rule in rules if rule.kind not in seen):
        for form in rule.forms:
            if kind not in form.behind or not form.fits_line(facts.stated["line"]):
                continue
            captured = _met(form.when, facts, form)
            if captured is not None and (advice := _advise(rule, form, facts.adding(captured))):
                return advice
    return None


def _deepest(advice: Advice, rules: Sequence[Rule]) -> Advice:
    seen = {advice.kind, UNKNOWN}
    while deeper := _behind(advice.kind, advice.facts, rules, seen):
        advice = deeper
        seen.add(advice.kind)
    return advice


def _for_hip_status(facts: Facts, rules: Sequence[Rule]) -> Advice | None:
    """The advice for a status that the line gives as a number. Reading it so is never certain."""
    words = hip_status_in(facts.stated["line"])
    if not words:
        return None
    for rule in rules:
        for form in rule.forms:
            if form.text == words and (advice := _advise(rule, form, facts)):
                if advice.confidence == "certain":
                    return replace(advice, confidence="likely")
                return advice
    return None


def advice_for_unknown(facts: Facts, rules: Sequence[Rule]) -> Advice:
    """The advice for an error that no form fits. What HIP reports comes before who passes it on."""
    advice = _for_hip_status(facts, rules) or _behind(UNKNOWN, facts, rules, set())
    assert advice  # The last bundled rule takes any error.
    return advice if advice.kind == UNKNOWN else _deepest(advice, rules)


def advice_for(rule: Rule, form: Form, facts: Facts, rules: Sequence[Rule]) -> Advice:
    """The advice for a match, or that of the deepest cause that `rules` know behind it."""
    if advice := _advise(rule, form, facts):
        return _deepest(advice, rules)
    return advice_for_unknown(facts.adding({"message": facts.stated["line"]}), rules)
