"""The shell that a user gets in a toolchain."""

from collections.abc import Sequence
from dataclasses import replace

from hipwright.pipeline.site import Site
from hipwright.process import Command
from hipwright.toolchain.base import from_user

# The start-up files of Debian and Ubuntu put this variable into the prompt.
SHELL = ["env", "debian_chroot=hipwright", "bash"]


def shell_in(site: Site, variables: Sequence[str]) -> Command:
    """In a build's tree, with all that the build's own commands see."""
    view = site.view.adding(**from_user("TERM", "COLORTERM", "NO_COLOR", *variables))
    return replace(view, terminal=True).command(*SHELL)
