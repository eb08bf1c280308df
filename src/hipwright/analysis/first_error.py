"""Telling a tool's own error from the warnings around it and the failures that follow from it."""

import itertools
import math
import posixpath
import re
from dataclasses import dataclass, field, replace
from enum import IntEnum

import re2  # type: ignore[import-untyped]

from hipwright.analysis import cmake_messages
from hipwright.analysis.lines import CARET, NEARBY_LINES, joined
from hipwright.analysis.scan import Hit
from hipwright.analysis.tracebacks import traceback_at

_EXCEPTION = r"(?:[\w.]+Error|[\w.]*Exception)"


class Rank(IntEnum):
    """How surely a line is what stopped the build."""

    FATAL = 0  # a compiler, a linker or CMake
    LIKELY = 1  # an exception or another tool's error, which a test for a feature may have survived
    SUSPECT = 2  # a complaint that good builds print too, unless a failure comes right after it
    FOLLOW_ON = 3  # a driver says that something below it failed
    BARE = 4  # a complaint with no mark of an error, in a paste of a few lines


@dataclass(frozen=True)
class LogError:
    """An error. CMake's has its first paragraph as `message`, and ends at `last_order`."""

    line: int
    text: str
    message: str
    file: str | None
    failed_output: str | None
    part: str | None
    order: int
    rank: Rank
    whole_message: str
    last_order: int
    nearby: str = ""
    traceback: str = ""

    @property
    def statement(self) -> str:
        """The line, without what pytest or a logger has put before an exception."""
        is_exception = self.rank is Rank.LIKELY and re.match(rf"{_EXCEPTION}\b", self.message)
        return self.message if is_exception else self.text


_FORMS = [
    (rank, re2.compile(pattern))
    for rank, pattern in (
        (
            Rank.FOLLOW_ON,
            r"^(?P<message>FAILED: .*|ninja: build stopped.*|failed to execute:.*|Died at .*"
            r"|\S*make(?:\[\d+\])?: \*\*\* \[.*|(?:subprocess\.)?CalledProcessError.*"
            r"|RuntimeError: Error (?:compiling objects|building extension).*"
            r"|CMake Error at \S+_generated_.*|-- Configuring incomplete.*"
            r"|(?:\S+: )?(?:error|ERROR): (?:subprocess-exited|metadata-generation|[Cc]ommand "
            r"|Failed (?:building|to build)|failed to (?:solve|build)|process |builder for "
            r"|linker command|ld returned).*|hipwright: error.*"
            r"|==> ERROR: A failure occurred.*|E: Sub-process .*"
            rf"|{_EXCEPTION}: .*(?:[Ss]ee (?:the )?(?:root cause|stack trace)| raised:$"
            r"|Engine (?:core|process) .*failed|An exception occurred in a subprocess).*"
            r"|[\w.]*(?:ChildFailedError|BrokenProcessPool|EngineDeadError).*"
            r"|ERROR: test_\w+ \(.*|ERROR: Exception:$"
            r"|Process completed with exit code [1-9].*)",
        ),
        (Rank.FATAL, r"^CMake Error(?: (?:at|in) (?P<file>[^:]+)(?::\d+)?[^:]*)?:(?P<message>.*)"),
        (
            Rank.FATAL,
            r"^(?P<file>[^:]+?)(?::\d+(?::\d+)?|\(\d+(?:,\d+)?\)): "
            r"(?:fatal |internal compiler |schwerwiegender )?"
            r"(?:[Ee]rror(?: [A-Z]+\d+| fatal)?|Fehler|erreur(?: fatale)?|errore|erro(?: fatal)?"
            r"|(?:фатальная )?ошибка|(?:致命)?错误|(?:致命的)?エラー) ?[:：] ?"  # noqa: RUF001
            r"(?P<message>.*)",
        ),
        (
            Rank.FATAL,
            r"^(?:\S+: )?(?:(?P<file>[^\s:]+):\S* )?"
            r"(?P<message>(?:undefined reference to|multiple definition of) .*)",
        ),
        (
            Rank.FATAL,
            r"^(?:\S*/)?(?:[\w.-]*(?:clang|gcc|[cg]\+\+|cc1|hipcc|hcc|lld|mold|ninja)[\w.+-]*"
            r"|cc|ld(?:\.\w+)?): (?:fatal |internal compiler )?(?:error|fatal): (?P<message>.*)",
        ),
        (Rank.FATAL, r"^(?:\S*/)?ld(?:\.\w+)?: (?P<message>(?:cannot|final link|failed) .*)"),
        (Rank.FATAL, r"^(?P<file>\S+) : (?:fatal )?error LNK\d+: (?P<message>.*)"),
        # A compiler's error behind a prefix that is not known.
        (Rank.FATAL, r" (?P<file>[^\s:]+\.\w+):\d+:\d+: (?:fatal )?error: (?P<message>.*)"),
        (Rank.FATAL, r"^loc\(.*\): error: (?P<message>.*)"),
        (Rank.FATAL, r"^(?:LLVM ERROR: |\S*make(?:\[\d+\])?: \*\*\* )(?P<message>[^W].*)"),
        (Rank.LIKELY, rf"^(?:E +)?(?P<message>(?:{_EXCEPTION}|Error)(?:: .*|:?$))"),
        (
            Rank.LIKELY,
            r"^(?:[\w./+-]+:? ){0,2}(?:fatal error|error|ERROR|Error|fatal|FATAL|^E)"
            r": (?P<message>.+)",
        ),
        (
            Rank.LIKELY,
            r"^(?:\S+: (?:line \d+: |\d+: )?)?(?P<message>.*(?:: command not found"
            r"|Segmentation fault|\(core dumped\)|terminate called ).*)",
        ),
        # An exception behind a logger's prefix, or one whose name has no usual ending.
        (Rank.LIKELY, rf"\b(?:ERROR|CRITICAL)\b.*? (?P<message>{_EXCEPTION}: .+)"),
        (Rank.LIKELY, rf"^FAILED .*? - (?P<message>{_EXCEPTION}: .+)"),
        (Rank.LIKELY, r"^(?P<message>(?:[a-z_]\w*\.)+[A-Z]\w*[a-z]\w*: .+)"),
        (Rank.LIKELY, r"^(?:!!! Exception during processing ?!!!|what\(\):) +(?P<message>.+)"),
        (
            Rank.LIKELY,
            r"(?P<message>\b(?:HIP|ROCm|CUDA|rocBLAS) (?:error|failure): .+"
            r"|\bHSA_STATUS_ERROR\w*: .+|\bAssertion [`'].* failed\.$|symbol lookup error: .+"
            r"|^Fatal Python error: .+|^Windows fatal exception: .+|^Error! .+|^dpkg: error .+"
            r"|^:0:\S+\.[ch]pp *: ?\d+ *: .+"  # HIP's log at level 0, which it writes as it aborts
            r"|^Fatal error\b.+|^(?:free|malloc|munmap_chunk)\(\): .+|^double free or corruption.*"
            r"|^==> ERROR: .+|\bterminated by signal SIG.+|\bsegfault at .+"
            r"|Speicherzugriffsfehler.*|Erreur de segmentation.*|Ошибка сегментирования.*"
            r"|段错误.*)",
        ),
        (Rank.SUSPECT, r"^(?P<message>.*(?:No such file or dir|Permission denied|: not found).*)"),
        (
            Rank.BARE,
            r"(?i)^(?P<message>.*(?:error|fail| not |n't |cannot|unable|invalid|support|unexpected"
            r"|missing|mismatch|incompatib|ambiguous|require|\bno ).*)",
        ),
    )
]
_HARMLESS = re2.compile(
    r"\(ignored\)$|^fatal: (?:not a git repo|No names found|no tag exactly|No tags can)"
    r"|^ERROR: pip's (?:legacy )?dependency resolver|, but you'll have |, which is not installed\.$"
    r"|^-- [^C]|\wWarning: |^WARNING\b|amdgpu\.ids: "
)
_NOT_AN_ERROR = re2.compile(
    r"^(?:\d* *\| |hipwright: \$ |\+{1,4} |\[\d+/\d+\] |\[ *\d+%\] |In file included from )"
    r"|^(?:[^:]+:\d+(?::\d+)?: |\S+: )?(?:warning|note|remark|Warnung|Anmerkung|attention|aviso"
    r"|nota|предупреждение|замечание|警告|附注|備考) ?[:：]"  # noqa: RUF001
)
_NINJA_FAILED = re.compile(r"FAILED: (?:\[code=\d+\] )?(\S+)")
_MAKE_FAILED = re2.compile(r"^\S*make(?:\[\d+\])?: \*\*\* \[(?:[^\]]*:\d+: )?([^\]]+)\]")
CONFIGURED = "-- Configuring done"
_SUSPECT_LINES = 30
# How much is read of a message that starts below its heading.
_MESSAGE_LINES = 3
_MOST_SEQUELS = 3
_SEQUEL_LINES = 40
_MAKE_LINES_TO_CHOOSE_FROM = 32
_WORDS = (
    *(
        "error:",
        "Error:",
        "Error\n",
        "Error\r",
        "CMake Error",
        "ERROR:",
        "fatal:",
        "FATAL:",
        "Exception:",
        "E: ",
        "): error ",
    ),
    *("Fehler:", "erreur", "ошибка:", "错误", "エラー", "undefined reference to"),
    *("multiple definition of", ": cannot ", ": final link", ": failed ", "failed to execute:"),
    *("command not found", "Segmentation fault", "(core dumped)", "terminate called", "Died at"),
    *("FAILED:", ": *** ", "build stopped", "-- Configuring incomplete", CONFIGURED),
    *("errore:", "erro:", "erro fatal:", "error fatal:", "error LNK", "Error! ", "dpkg: error"),
    *("HIP failure:", "HSA_STATUS_ERROR", "Assertion `", "Assertion '", "fatal exception:"),
    *("terminated by signal", "segfault at", "Speicherzugriffsfehler", "Erreur de segmentation"),
    *("Ошибка сегментирования", "torch._dynamo.exc.", "torch._inductor.exc.", "TimeoutExpired:"),
    *("Process completed with exit code", "No such file or", "Permission denied", ": not found"),
    *(":0:hip_", ":0:roc", ":0:/", "what():"),
)
# These are searched for only at the end of a log, where its failure most often is.
COMMON_WORDS = {
    *(": ", "rror", "ail", " not ", "n't ", "annot", "nable to", "nvalid", "upport", "nexpected"),
    *("issing", "ismatch", "ncompatib", "mbiguous", "equire", "no ", "No ", "double free"),
}
_LONGEST_PASTE = 12
_ONLY_INFORMS = re2.compile(r" NCCL INFO |^(?:INFO|DEBUG) (?:\d\d-\d\d |\[\w+\.py:)")


def is_warning(line: str) -> bool:
    """Whether a line starts as a warning, a note, a command or numbered source does."""
    return bool(_NOT_AN_ERROR.search(line.lstrip()))


def is_quotation(hit: Hit) -> bool:
    """Whether a line only quotes or warns, whatever words it holds."""
    if is_warning(hit.text) or _ONLY_INFORMS.search(hit.text):
        return True
    # Before version 17, clang quotes source with no line number in front.
    return any(CARET.fullmatch(line) for line in hit.after(1)) and any(
        is_warning(line) or " error: " in line for line in hit.before(1)
    )


def _first_paragraph(lines: list[str]) -> str:
    text = itertools.dropwhile(lambda line: not line.strip(), lines)
    return joined(itertools.takewhile(str.strip, text))


def _is_in_paste(hit: Hit) -> bool:
    return len(hit.before(_LONGEST_PASTE) + hit.after(_LONGEST_PASTE)) < _LONGEST_PASTE


def _is_heading(hit: Hit) -> bool:
    """Whether a line only names the class of a C++ exception, whose message is on the next."""
    return "terminate called" in hit.text and any("what():" in line for line in hit.after(1))


def _classify(hit: Hit) -> LogError | None:
    text = hit.text.strip()
    if is_quotation(hit) or _is_heading(hit):
        return None
    for rank, form in _FORMS:
        if found := form.search(text):
            if _HARMLESS.search(text) or (rank is Rank.BARE and not _is_in_paste(hit)):
                return None
            message, file = found.group("message"), found.groupdict().get("file")
            lines = [message]
            if text.startswith(cmake_messages.ERROR):
                lines = [message if rank is Rank.FATAL else "", *cmake_messages.body(hit)]
                message = _first_paragraph(lines) or text
            elif rank is not Rank.FATAL and text.endswith(":"):
                lines.append(_first_paragraph(hit.after(_MESSAGE_LINES)))
            whole = (joined(lines) or message, hit.order + len(lines) - 1)
            return LogError(
                hit.number, text, message, file, None, hit.part, hit.order, rank, *whole
            )
    return None


def _follows(error: LogError, first: LogError) -> bool:
    """Whether an error can explain the first of its rank. A compiler's later errors do not."""
    return error.rank in (Rank.LIKELY, Rank.BARE) and error.order - first.order <= _SEQUEL_LINES


@dataclass(frozen=True)
class _First:
    """The first error of a rank, the source file that led to it, and the next few errors."""

    error: LogError
    source: str
    sequels: list[LogError] = field(default_factory=list)


class ErrorFinder:
    """Keeps the first error of each rank, and the output that its job was making."""

    def __init__(self) -> None:
        self.words = {*_WORDS, *COMMON_WORDS}
        self._first: dict[Rank, _First] = {}
        self._ninja_output: str | None = None
        self._make_outputs: list[tuple[int, str]] = []

    def read(self, hit: Hit) -> None:
        text = hit.text.strip()
        if text.startswith(CONFIGURED):
            self._first.pop(Rank.LIKELY, None)
        elif text.startswith("ninja: build stopped"):
            self._ninja_output = None
        elif failed := _NINJA_FAILED.match(text):
            self._ninja_output = failed[1]
        elif (made := _MAKE_FAILED.search(text)) and not text.endswith("(ignored)"):
            self._make_outputs.append((hit.order, made.group(1)))
            if len(self._make_outputs) >= _MAKE_LINES_TO_CHOOSE_FROM:
                self.words.discard(": *** ")
                del self._make_outputs[_MAKE_LINES_TO_CHOOSE_FROM:]
        if Rank.FATAL not in self._first and (error := _classify(hit)):
            self._keep(error, hit)

    def _keep(self, error: LogError, hit: Hit) -> None:
        if error.rank not in self._first or self._is_cleared(error.rank, hit.order):
            source = _source_of(hit, error)
            self._first[error.rank] = _First(self._with_surroundings(error, hit), source)
            if error.rank is Rank.FATAL:
                self._make_outputs = [e for e in self._make_outputs if e[0] >= error.order]
                self.words = {": *** "}
            return
        first = self._first[error.rank]
        if len(first.sequels) < _MOST_SEQUELS and _follows(error, first.error):
            first.sequels.append(self._with_surroundings(error, hit))

    def _with_surroundings(self, error: LogError, hit: Hit) -> LogError:
        around = [*reversed(hit.before(NEARBY_LINES)), hit.text, *hit.after(NEARBY_LINES)]
        return replace(
            error,
            failed_output=self._ninja_output,
            nearby=joined(around),
            traceback=traceback_at(hit),
        )

    def sequels_of(self, error: LogError) -> list[LogError]:
        """The next few errors, such as an exception that was raised to explain the first."""
        return self._first[error.rank].sequels

    def _is_cleared(self, rank: Rank, now: float) -> bool:
        """Whether the build has gone on well past a suspect line."""
        if rank is not Rank.SUSPECT:
            return False
        suspect, failure = self._first[rank], self._first.get(Rank.FOLLOW_ON)
        return abs((failure.error.order if failure else now) - suspect.error.order) > _SUSPECT_LINES

    def first(self) -> LogError | None:
        """The first error of the surest rank."""
        ranks = [rank for rank in self._first if not self._is_cleared(rank, math.inf)]
        if not ranks:
            return None
        first = self._first[min(ranks)]
        error = first.error
        if error.failed_output:
            return error
        # Under make -j the next failure can be another job's.
        later = [output for order, output in self._make_outputs if order >= error.order]
        stem = posixpath.basename(first.source).partition(".")[0]
        own = [output for output in later if stem and f"{stem}." in posixpath.basename(output)]
        return replace(error, failed_output=next(iter(own + later), None))


def _source_of(hit: Hit, error: LogError) -> str:
    source = error.file or ""
    for line in hit.before(30):
        included = re.match(r"\s*(?:In file included )?from ([^:]+):\d", line)
        if not included:
            break
        if not included[1].endswith((".h", ".hpp", ".cuh")):
            source = included[1]
    return source
