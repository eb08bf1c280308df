"""A real scheduler and its workers, on loopback."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from support import answers, free_port, wait_until, with_test_toolchain

DASK = [sys.executable, "-m", "dask"]
QUIET = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--host", "127.0.0.1"]


class Dask:
    def __init__(self, folder, stack, protocol):
        self._folder, self._stack = folder, stack
        self._protocol = ["--protocol", protocol]
        port = free_port()
        self.address = f"{protocol}://127.0.0.1:{port}"
        self.workers = []
        self.scheduler = self._start("scheduler", ["scheduler", "--port", str(port)], {})
        wait_until(lambda: answers(port))

    def _start(self, name, arguments, variables):
        log = self._stack.enter_context((self._folder / f"{name}.log").open("w"))
        argv = [*DASK, *arguments, *QUIET, *self._protocol]
        child = subprocess.Popen(argv, env=os.environ | variables, stdout=log, stderr=log)
        self._stack.enter_context(child)
        self._stack.callback(child.kill)
        return child

    def add_workers(self, *variables):
        """One for each set of variables, with a workspace of its own."""
        names = [f"worker {len(self.workers) + n}" for n in range(len(variables))]
        for name, own in zip(names, variables, strict=True):
            home = {"HIPWRIGHT_HOME": str(with_test_toolchain(self._folder / name))}
            flags = ["--no-nanny", "--nthreads", "1", "--local-directory", self._folder / "dask"]
            self.workers.append(self._start(name, ["worker", self.address, *flags], home | own))
        for name in names:
            wait_until(lambda name=name: "Registered to" in self.log(name))

    def log(self, name):
        return (self._folder / f"{name}.log").read_text()


@contextmanager
def dask_cluster(folder, protocol="tcp"):
    with ExitStack() as stack:
        yield Dask(folder, stack, protocol)
