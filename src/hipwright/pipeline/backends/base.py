"""What the loop asks of every back end."""

from typing import Protocol

from hipwright.pipeline.stages.results import Compiled, Configured, Packaged, Verification


class Backend(Protocol):
    """Each method keys its stage, so that it does nothing where that is done already."""

    def configure(self) -> Configured: ...

    def compile(self, configured: Configured) -> Compiled: ...

    def package(self, configured: Configured, compiled: Compiled) -> Packaged: ...

    def verify(self, packaged: Packaged) -> Verification: ...
