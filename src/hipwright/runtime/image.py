"""A container image that holds the wheels, ROCm and the user's own packages."""

import os
import re
import shlex
import tempfile
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from hipwright.errors import BadInput
from hipwright.files import digest, write_text
from hipwright.process import Command
from hipwright.recipe.gfx import run_environment
from hipwright.recipe.toolchain import ToolchainRecipe
from hipwright.runner import Runner
from hipwright.runtime.run import recipe_of, toolchain_of
from hipwright.runtime.system_packages import check_packages
from hipwright.runtime.trimming import STATUS, trim
from hipwright.runtime.wheel_set import WheelSet
from hipwright.toolchain.base import Mount, Toolchain, View, plain_view, proxies
from hipwright.toolchain.container import Engine, bind_flag, gpu_devices, gpu_flags
from hipwright.toolchain.facts import Facts
from hipwright.toolchain.installing import own_pip
from hipwright.toolchain.kinds import kind_of, run_settings
from hipwright.toolchain.layers import PIP_INSTALL
from hipwright.toolchain.rootfs import RootfsToolchain
from hipwright.workspace import GIB

ENVIRONMENT = "/opt/hipwright"
WORK = "/work"
_CONSTRAINTS = f"{ENVIRONMENT}/constraints.txt"
_BASE_FORMAT = 2
_PART = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_TAG = re.compile(rf"(?:[a-z0-9.-]+:\d+/)?{_PART}(?:/{_PART})*(?::\w[\w.-]{{0,127}})?", re.A)


@dataclass(frozen=True)
class Wishes:
    """What the user asks of an image."""

    tag: str | None
    apt: Sequence[str]
    pip: Sequence[str]

    def __post_init__(self) -> None:
        if self.tag and not _TAG.fullmatch(self.tag):
            raise BadInput(
                f"--tag: '{self.tag}' is no name of an image",
                "It takes lower-case words split by '/', and then ':' and a tag: team/torch:2.6",
            )
        check_packages(self.apt)
        for each in self.pip:
            try:
                Requirement(each)
            except InvalidRequirement as error:
                raise BadInput(
                    f"--pip: '{each}' is no requirement",
                    "Repeat --pip for each one, such as jupyterlab or 'transformers>=4.50'.",
                ) from error


@dataclass(frozen=True)
class Image:
    tag: str
    id: str
    bytes: int
    run: str
    """The command that starts it with this machine's GPU."""


def _refuse_what_cannot_work(recipe: ToolchainRecipe, chosen: WheelSet, wishes: Wishes) -> None:
    if kind_of(recipe).is_this_machine:
        raise BadInput(
            f"{chosen.torch.path.name} was built on a host's own ROCm, so it has no image",
            "Build it with --toolchain rootfs or --toolchain container.",
        )
    for each in map(Requirement, wishes.pip):
        version = chosen.versions.get(canonicalize_name(each.name))
        if version and (each.url or not each.specifier.contains(version, prereleases=True)):
            raise BadInput(f"--pip {each} would replace {each.name} {version}", "Leave it out.")


def _import_root(
    runner: Runner, engine: Engine, toolchain: RootfsToolchain, chosen: WheelSet, scratch: Path
) -> str:
    """The image of a root file system. Wheels of one toolchain and target share it."""
    processors = sorted({each.processor for each in chosen.targets})
    tag = f"localhost/hipwright-base:{digest(_BASE_FORMAT, toolchain.identity(), processors)[:16]}"
    with runner.lock(runner.workspace.area("toolchains") / digest(tag)):
        if not engine.id_of(tag):
            # dpkg does not know what the result of a set-up step needs.
            trimmed = trim(toolchain.root, processors, all_packages=bool(toolchain.recipe.setup))
            runner.note(f"importing the run-time part of ROCm, once: {trimmed.bytes / GIB:.1f} GiB")
            write_text(scratch / "files", "\0".join(trimmed.files))
            write_text(scratch / STATUS, trimmed.status)
            # The files of a user's root file system belong to that user.
            tar = ["tar", "--create", "--owner=0", "--group=0", "--numeric-owner", "--mode=a-s"]
            tar += ["--no-recursion", "--null", "--verbatim-files-from"]
            tar += [f"--directory={toolchain.root}", f"--files-from={scratch / 'files'}"]
            tar += [f"--directory={scratch}", STATUS]
            # The tag comes last, since an engine also imports a stream that was cut short.
            script = 'id=$("${@:2}" | "$0" import - | tail -n 1); "$0" tag "$id" "$1"'
            argv = ["bash", "-e", "-o", "pipefail", "-c", script, engine.name, tag, *tar]
            runner.execute(Command(argv, cleanup=["true"]), "importing the root file system")
    return tag


def _script(view: View, chosen: WheelSet, wishes: Wishes) -> str:
    recipe = view.toolchain.recipe
    steps = [["chmod", "1777", "/tmp", "/var/tmp"], ["mkdir", "-p", WORK]]
    if wishes.apt:
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--yes"]
        flags = ["--no-install-recommends", "--no-remove"]
        flags += recipe.debian.apt_flags if recipe.debian else []
        steps += [[*apt, "update"], [*apt, "install", *flags, *wishes.apt], [*apt, "clean"]]
        steps.append(["find", "/var/lib/apt/lists", "-type", "f", "-delete"])
    steps.append([recipe.python, "-m", "venv", ENVIRONMENT])
    constraints = [each.constraint for each in chosen.wheels]
    steps.append(["sh", "-c", 'printf "%s\\n" "$@" > "$0"', _CONSTRAINTS, *constraints])
    python = f"{ENVIRONMENT}/bin/python"
    install = [python, *PIP_INSTALL, "--no-cache-dir", "--"]
    if pip := own_pip(recipe):
        steps.append([*install, *pip])
    wheels = [view.path(each.path) for each in chosen.wheels]
    steps.append([*install, *wheels, *chosen.run_requirements, *wishes.pip])
    steps.append([python, "-c", "import torch"])
    exports = [["export", f"{name}={value}"] for name, value in view.environment.items()]
    return "".join(f"{shlex.join(step)}\n" for step in exports + steps)


def _variables(toolchain: Toolchain, facts: Facts, chosen: WheelSet) -> dict[str, str]:
    own = {
        "HOME": "/root",
        "PATH": f"{ENVIRONMENT}/bin:{facts.environment['PATH']}",
        "VIRTUAL_ENV": ENVIRONMENT,
        "PIP_CONSTRAINT": _CONSTRAINTS,
        "UV_CONSTRAINT": _CONSTRAINTS,
    }
    inside = {**plain_view(toolchain).environment, **facts.environment}
    return inside | run_settings(toolchain) | run_environment(chosen.targets) | own


def _fill(
    runner: Runner,
    engine: Engine,
    base: str,
    view: View,
    variables: Mapping[str, str],
    script: Path,
    tag: str,
) -> None:
    """An engine stores a container's variables in its image, so the user's are in the script."""
    name = f"hipwright-{uuid.uuid4().hex}"
    cleanup = [engine.name, "rm", "--force", name]
    argv = [engine.name, "run", f"--name={name}", "--user=0", "--network=host"]
    argv += ["--security-opt=label=disable", *map(bind_flag, view.mounts)]
    argv += [f"--env={key}={value}" for key, value in variables.items()]
    argv += ["--entrypoint=env", base, "sh", "-e", view.path(script)]
    # podman would pass them in by itself.
    environment = {key: value for key, value in os.environ.items() if key not in proxies()}
    changes = ['--change=CMD ["bash"]', f"--change=WORKDIR {WORK}"]
    try:
        runner.note("installing the wheels and the packages")
        # The log gets no variable of the recipe's, which can be a secret.
        command = Command(argv, environment, cleanup=cleanup, inner=argv[-3:])
        runner.execute(command, "installing into the image")
        runner.execute(engine.command("commit", *changes, name, tag), "saving the image")
    finally:
        engine.ask(*cleanup[1:])


def make_image(runner: Runner, engine: Engine, chosen: WheelSet, wishes: Wishes) -> Image:
    if chosen.torch.manifest.needs.runtime:
        raise BadInput(
            f"{chosen.torch.path.name} is a portable wheel, which needs no toolchain's image",
            "Install it with pip in any image of that Python, or give another with --wheel.",
        )
    _refuse_what_cannot_work(recipe_of(runner, chosen.torch), chosen, wishes)
    toolchain, facts = toolchain_of(runner, chosen.torch)
    version = re.sub(r"[^\w.]", "-", str(chosen.torch.version))
    tag = wishes.tag or f"localhost/hipwright-torch:{version[:128]}"
    with tempfile.TemporaryDirectory(dir=runner.workspace.area("runtimes")) as folder:
        scratch = Path(folder)
        if isinstance(toolchain, RootfsToolchain):
            base = _import_root(runner, engine, toolchain, chosen, scratch)
        else:
            base = toolchain.identity()
        mounts = [Mount(each.path, each.path.name, writable=False) for each in chosen.wheels]
        view = View(toolchain, (*mounts, Mount(scratch, "steps", writable=False))).online()
        write_text(scratch / "install.sh", _script(view, chosen, wishes))
        variables = _variables(toolchain, facts, chosen)
        _fill(runner, engine, base, view, variables, scratch / "install.sh", tag)
    size = runner.answer(engine.command("image", "inspect", "--format={{.Size}}", tag), "inspect")
    run = [engine.name, "run", "--rm", "-it", *gpu_flags(engine, gpu_devices()), tag]
    return Image(tag, engine.id_of(tag), int(size), shlex.join(run))
