"""Check that an extension which g++ builds links against a torch, and runs.

Usage: ``gcc_extension.py TORCH``, which is a wheel, a Python or its folder.
"""

import sys

from with_torch import command_for, environment_of

from hipwright import process
from hipwright.cli.progress import PlainObserver
from hipwright.runner import Runner
from hipwright.workspace import Workspace


def extension_failures(runner: Runner, torch: str) -> list[str]:
    with environment_of(runner, torch) as environment:
        output = process.capture(command_for(environment, "extension.py"))
    runner.record(output.text + output.errors)
    return [f"an extension by g++ fails: {output.complaint}"] if output.status else []


if __name__ == "__main__":
    own = Runner(Workspace.from_environment(), PlainObserver(), "gcc-extension")
    found = extension_failures(own, sys.argv[1])
    print("\n".join(found) or "An extension by g++ links and runs.")
    sys.exit(bool(found))
