"""Running ninja on a configured tree, with its compile jobs in order and supervised."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from hipwright import process
from hipwright.compiler.costs import Cost, expected_costs
from hipwright.compiler.graph import Graph
from hipwright.compiler.progress import Estimate, object_in
from hipwright.compiler.schedule import best_order
from hipwright.files import text_of, write_text
from hipwright.pipeline.headers import Headers
from hipwright.pipeline.launcher import CACHE_DOWN
from hipwright.pipeline.site import Site
from hipwright.pipeline.storage import with_box
from hipwright.pipeline.supervisor import Supervisor, supervising
from hipwright.toolchain.base import View
from hipwright.workspace import GIB

Object = dict[str, str]


def compiling_view(site: Site) -> View:
    view = site.view.adding(NINJA_STATUS="[%f/%t] ").within(site.folders.build)
    return site.plan.cache.reached_from(view) if site.plan.cache else view


def _ninja(site: Site, view: View, targets: Sequence[str], *flags: str) -> process.Command:
    return view.command("ninja", "-j", str(site.plan.jobs.count), *flags, "--", *targets)


def pending(site: Site, objects: Sequence[Object], targets: Sequence[str]) -> list[Object]:
    steps = site.runner.answer(_ninja(site, compiling_view(site), targets, "-n"), "ninja")
    names = set(map(object_in, steps.splitlines()))
    return [each for each in objects if each["object"] in names]


def _unknown_bytes(site: Site) -> int:
    return int(site.plan.pin.job_memory_gib * GIB)


def costs_of(site: Site, objects: Sequence[Object]) -> dict[str, Cost]:
    return expected_costs(objects, site.records, _unknown_bytes(site)) if objects else {}


def warn_if_cache_is_down(site: Site) -> None:
    """Once in a run, when a launcher has left word of it."""
    runner = site.runner
    told = runner.folder / f"{CACHE_DOWN}.told"
    if site.plan.cache and (runner.folder / CACHE_DOWN).exists() and not told.exists():
        told.touch()
        runner.warn(
            f"the shared cache {site.plan.cache} is down, slow or refuses the login. "
            "The build goes on without it, and tries it again every five minutes"
        )


@contextmanager
def supervised(site: Site, costs: Mapping[str, Cost], headers: Headers | None) -> Iterator[None]:
    supervisor = Supervisor(site.runner, site.plan.jobs, costs, headers, _unknown_bytes(site))
    site.runner.discard(site.folders.headers)
    try:
        with supervising(supervisor, site.folders.admission):
            yield
    finally:
        site.runner.discard(site.folders.headers)


def _put_in_order(site: Site, costs: Mapping[str, Cost]) -> None:
    jobs, file = site.plan.jobs, site.folders.build / "build.ninja"
    if len(costs) > jobs.count:
        graph = Graph(text_of(file.read_bytes()))
        graph.reorder(best_order(costs, jobs.count, jobs.room()))
        write_text(file, str(graph))


def take_from_cache(site: Site, targets: Sequence[str]) -> None:
    """Make those objects that a cache has. The others fail at once, which is no news."""
    view = compiling_view(site).adding(HIPWRIGHT_ONLY_CACHED="1")
    process.stream(_ninja(site, view, targets, "-k", "0"), lambda _: None)


def run(site: Site, to_do: Sequence[Object], rounds: Sequence[Sequence[str]]) -> None:
    plan, runner, view = site.plan, site.runner, compiling_view(site)
    if site.folders.box.exists():
        view = with_box(view, site.folders.box, read_only=True)
    costs = costs_of(site, to_do)
    _put_in_order(site, costs)
    estimate = Estimate(runner.observer, {name: each.seconds for name, each in costs.items()})
    headers = Headers(site, costs) if plan.speedups else None

    def follow(line: str) -> None:
        if name := object_in(line):
            estimate.finished(name)
            warn_if_cache_is_down(site)
            if headers:
                headers.finished(name)

    # After a failure ninja waits for its other jobs, which can take minutes. Only a build that
    # will be resumed has a use for them.
    end_at = "FAILED: " if plan.is_probe else None
    with supervised(site, costs, headers):
        for targets in rounds:
            runner.execute(_ninja(site, view, targets), "compiling", follow, end_at)
