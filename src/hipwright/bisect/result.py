"""What a search is asked, and what it finds."""

from dataclasses import dataclass, field
from pathlib import Path

from hipwright.bisect.history import Commit
from hipwright.bisect.outcome import ProbeResult
from hipwright.bisect.search import Verdict
from hipwright.bisect.signature import Signature
from hipwright.pipeline.plan import Plan


@dataclass(frozen=True)
class Request:
    plan: Plan
    good: str
    bad: str
    log: Path | None = None
    command: str | None = None
    first_parent: bool = False
    find_fix: bool = False


@dataclass(frozen=True)
class Probe:
    commit: str
    verdict: Verdict
    seconds: float
    purpose: str
    reused: bool
    log: Path
    submodule: str | None
    rough: bool = False


@dataclass
class Culprit:
    candidates: list[Commit]
    submodule: str | None
    is_confirmed: bool = False
    """There is one candidate, and a clean tree bears it out."""
    diff: str = ""
    inner: "Culprit | None" = None
    """The search inside the submodule that this commit moves."""

    @property
    def is_certain(self) -> bool:
        return self.is_confirmed and (self.inner is None or self.inner.is_certain)


@dataclass
class Result:
    probes: list[Probe] = field(default_factory=list)
    signature: Signature | None = None
    failure: ProbeResult | None = None
    """The latest probe that had the break."""
    culprit: Culprit | None = None
