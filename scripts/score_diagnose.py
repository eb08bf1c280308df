"""Score diagnose on public failures whose kinds were labelled beforehand.

    python scripts/score_diagnose.py scripts/score_diagnose.yaml

A case is right if the first finding has its kind. The figure means something only for cases that
the rules were not written from.
"""

import argparse
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from hipwright.analysis.diagnose import UNKNOWN, Finding, diagnose_log


def verdict(kind: str, found: Finding | None) -> str:
    if not found or found.kind == UNKNOWN:
        return "unknown"
    return "right" if found.kind == kind else f"another kind, {found.confidence}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", type=Path, help="A YAML list of source, kind and log.")
    verdicts: Counter[str] = Counter()
    with TemporaryDirectory() as folder:
        log = Path(folder, "case.log")
        for case in yaml.safe_load(parser.parse_args().cases.read_bytes()):
            log.write_text(case["log"], "utf-8")
            found = next(iter(diagnose_log(log).findings), None)
            verdicts[result := verdict(case["kind"], found)] += 1
            if result != "right":
                print(f"{case['source']}: {case['kind']}, but {result}")
                print(f"  {found.kind}: {found.cause}" if found else "  no finding")
    for result, count in verdicts.most_common():
        print(f"{count:3} {result}")


if __name__ == "__main__":
    main()
