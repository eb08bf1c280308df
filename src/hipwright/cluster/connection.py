"""Reaching a Dask scheduler, and finding the workers that run this very hipwright."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from hipwright.cluster.identity import code_digest
from hipwright.errors import BadInput, MachineLacks
from hipwright.runner import Observer

_SECONDS_TO_ANSWER = 10
_DEFAULT_PORT = 8786
_HOW_TO_ADD = "On each machine: pip install '.[cluster]' in a clone, then: dask worker"


@dataclass
class Cluster:
    client: Any
    address: str
    left_out: dict[str, str] = field(default_factory=dict)
    _fit: set[str] = field(default_factory=set)
    _is_silent: bool = False
    _is_lost: bool = False

    def threads(self) -> dict[str, int]:
        """Of the workers that can be reached now."""
        try:
            return dict(self.client.nthreads())
        except Exception:
            # Dask has no class of its own for a client that has lost its scheduler.
            self._is_silent = True
            return {}

    def is_lost(self, observer: Observer) -> bool:
        """Whether the scheduler has gone, which is said once. Dask then cancels every task."""
        if not self._is_lost and (self._is_silent or self.client.status != "running"):
            self._is_lost = True
            observer.warn(
                f"the Dask scheduler at {self.address} no longer answers, "
                "so this machine does the rest"
            )
        return self._is_lost

    def leave_out(self, observer: Observer, worker: str, reason: str) -> None:
        self.left_out[worker] = reason
        self._fit.discard(worker)
        observer.warn(f"worker {worker} is left out: {reason}")

    def _ask(self, workers: list[str], *call: object) -> dict[str, object]:
        return dict(self.client.run(*call, workers=workers, on_error="return")) if workers else {}

    def workers(self, observer: Observer) -> dict[str, int]:
        """The threads of each worker that runs this hipwright. New ones are asked once."""
        if self.is_lost(observer):
            return {}
        threads = self.threads()
        new = [each for each in threads if each not in self._fit and each not in self.left_out]
        own = version("hipwright")
        # The standard library's function first: a worker without hipwright can unpickle only that.
        for worker, found in self._ask(new, version, "hipwright").items():
            if found != own:
                has = f"hipwright {found}" if isinstance(found, str) else "no hipwright"
                self.leave_out(observer, worker, f"it has {has}, and this is {own}")
        rest = [each for each in new if each not in self.left_out]
        for worker, found in self._ask(rest, code_digest).items():
            if found == code_digest():
                self._fit.add(worker)
            else:
                self.leave_out(observer, worker, f"its hipwright {own} has other code than this")
        return {each: count for each, count in threads.items() if each in self._fit}


def _checked(text: str) -> str:
    try:
        parts = urlsplit(text if "://" in text else f"tcp://{text}")
        if parts.scheme in ("tcp", "tls") and parts.hostname and "@" not in parts.netloc:
            port = "" if parts.port else f":{_DEFAULT_PORT}"
            return f"{parts.scheme}://{parts.netloc.rstrip(':')}{port}"
    except ValueError:
        pass
    raise BadInput("--cluster takes a scheduler's address, such as tcp://host:8786 or tls://host")


async def _greet(distributed: Any, address: str) -> None:
    """Dask's own timeout ends once the port is open, and it then waits for ever for an answer."""
    settings = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, connection_args=settings, timeout=_SECONDS_TO_ANSWER) as to:
        await asyncio.wait_for(to.identity(), _SECONDS_TO_ANSWER)


@contextmanager
def connected(text: str, observer: Observer) -> Iterator[Cluster]:
    address = _checked(text)
    try:
        import distributed
    except ImportError:
        raise MachineLacks(
            "--cluster needs Dask, which is not installed",
            "Install hipwright with its extra. In a clone: pip install '.[cluster]'",
        ) from None
    # Dask logs a traceback for what hipwright reports in one line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    if address.startswith("tls:") and not distributed.Security().tls_client_cert:  # type: ignore[no-untyped-call, attr-defined, unused-ignore]
        raise BadInput(
            f"{address} needs a certificate, and Dask's settings name none",
            "Set DASK_DISTRIBUTED__COMM__TLS__CA_FILE, and ...__TLS__CLIENT__CERT and __KEY.",
        )
    try:
        asyncio.run(_greet(distributed, address))
        client: Any = distributed.Client(address, timeout=_SECONDS_TO_ANSWER, set_as_default=False)  # type: ignore[no-untyped-call, unused-ignore]
    except Exception as error:
        # What comes out depends on what listens there: OSError, a timeout, or a parser's error.
        raise MachineLacks(
            f"no Dask scheduler answers at {address}: {error.__cause__ or error}".rstrip(": "),
            "Start one with `dask scheduler`, and check the address, the firewall and TLS.",
        ) from error
    with client:
        cluster = Cluster(client, address)
        if not cluster.workers(observer):
            has = "no worker that can be used" if cluster.left_out else "no workers"
            raise MachineLacks(f"the cluster at {address} has {has}", f"{_HOW_TO_ADD} {address}")
        yield cluster
