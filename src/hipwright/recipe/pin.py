"""Pins: all that makes one buildable PyTorch."""

import re
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from hipwright.errors import BadInput, HipwrightError
from hipwright.gpu import gfx
from hipwright.recipe.catalog import BUILT_PACKAGES, COMPANIONS, PATCHES, PINS, TOOLCHAINS
from hipwright.recipe.extending import lineage
from hipwright.recipe.fields import (
    Gibibytes,
    InnerPath,
    Label,
    MinorVersion,
    PublicVersion,
    Releases,
    Requirement,
    Text,
    Variable,
    Variables,
)
from hipwright.recipe.source import KINDS, Source, locate_source
from hipwright.recipe.toolchain import Addition, BuiltPackage, DebianName, ToolchainRecipe
from hipwright.workspace.versioned import Document
from hipwright.workspace.yamlfile import Model, Reason, Versioned, read_mapping, validate

TargetVariable = Literal["PYTORCH_ROCM_ARCH", "HCC_AMDGPU_TARGET"]
Level = Literal[
    "unverified", "planned", "probed", "configured", "compiled", "built", "launched", "computed",
    "run",
]  # fmt: skip
"""How far a pin was tried, from least to most."""
LibraryCheck = Literal[
    "hiprtc", "rocblas", "rocsolver", "rocsparse", "rocrand", "rocfft",
    "convolution", "batch_norm", "rnn", "hipblaslt", "compressed",
]  # fmt: skip
_NOT_INHERITED = ("description", "verified")
_CORRECTIONS = ("corrections", "corrections_where_found")
_PYTHONS = ("3.10", "3.11", "3.12", "3.13", "3.14")


def _processor(name: str) -> str:
    try:
        return gfx.parse_target(name).processor
    except BadInput as error:
        raise ValueError(f"{error.message}. {error.hint.partition('Run again')[0]}") from error


class Verified(Model):
    level: Level = "unverified"
    """How far the pin was tried. `unverified`, the default, claims nothing. `planned` was written
    from upstream's source and not built. `probed` means that the release's `LoadHIP.cmake`, hipify
    and kernel headers work on the toolchain. `configured` passed the configure stage. `compiled`
    compiled real HIP files. `built` made a wheel that imports and trains on the CPU. That wheel
    `launched` its kernels on a simulated card, `computed` the right values there, or was `run` on
    an AMD GPU and computed the right values."""
    note: Reason = "Nobody has said how far this pin was tried."
    """What was and was not tried."""
    computes_on: list[str] = []
    """The targets whose wheels gave the CPU's values on a simulated card. This changes no build."""


class Locks(Model):
    rocm: MinorVersion | None = None
    """ROCm's version."""
    compiler: MinorVersion | None = None
    """The version of the clang behind hipcc."""
    host_compiler: MinorVersion | None = None
    """The version of the default C++ compiler."""


class ExpectedEra(Model):
    """What --plan shows before there is a tree. A build goes by the tree itself."""

    hipify: tuple[InnerPath, ...] = ("tools/amd_build/build_amd.py",)
    """The paths of the hipify scripts."""
    target_variables: tuple[TargetVariable, ...] = ("PYTORCH_ROCM_ARCH",)
    """The variables that name the targets: `PYTORCH_ROCM_ARCH` or `HCC_AMDGPU_TARGET`."""
    backend: Literal["setup.py", "scikit-build-core"] = "setup.py"
    """`setup.py` or `scikit-build-core`."""


class Generated(Model):
    """A file that a shell command writes into the tree before configure."""

    file: InnerPath
    """The file's path in the tree."""
    reason: Reason
    """Why the file is needed."""
    run: Text
    """The shell command. It runs at the top of the tree with `HIPWRIGHT_ROCM_VERSION` set, and
    again after any change to the tree."""


class Pin(Versioned):
    name: str
    """The pin's name. It always comes from the name of the file."""
    description: str = ""
    """One line for `hipwright pins`."""
    verified: Verified = Verified()
    """How far the pin was tried. A child pin does not inherit this."""
    version: PublicVersion | None = None
    """The wheel's public version. The default comes from the tree's `version.txt` or `setup.py`."""
    releases: Releases | None = None
    """The PyTorch releases that the pin should fit too, such as `">=2.8,<2.13"`. Only `pin-add`
    reads this."""
    label: Label | None = None
    """A name in the wheel's version that tells a fork from stock torch. It has up to 32 lower-case
    letters and digits, starts with a letter, and contains neither `gfx` nor `rocm`."""
    source: Source
    """Where the source comes from."""
    toolchain: ToolchainRecipe
    """A toolchain's name or path, or its keys. The default is `rootfs`."""
    host_compiler: Literal["default", "clang"] = "default"
    """`clang` compiles host files with the clang behind hipcc. The default is `CXX`, or else
    `c++`."""
    compile_alone: tuple[InnerPath, ...] = ()
    """The paths of sources that are kept out of unity builds."""
    checked_unity_builds: tuple[str, ...] = ()
    """The fingerprints of the unity builds that a `release` wheel may use."""
    locks: Locks = Locks()
    """The versions that the toolchain must have. The major and minor numbers are compared."""
    targets: tuple[Annotated[str, AfterValidator(_processor)], ...] = ()
    """The targets that the pin can build. The default is all of them."""
    pythons: tuple[MinorVersion, ...] = Field(_PYTHONS, exclude=True)
    """The versions that `--python` accepts. The default is 3.10 to 3.14. They change no wheel, so
    no key or manifest holds them."""
    patches: tuple[Path, ...] = ()
    """The names or paths of patches, which are applied in order."""
    extra_patches: tuple[Path, ...] = ()
    """More patches. In a child pin, they come after all of the parent's."""
    corrections: tuple[Path, ...] = Field((), exclude=True)
    """Patches that are known to fit this `version` alone. They are applied first. A child pin of
    another version, `--commit` and `bisect` leave them out."""
    corrections_where_found: tuple[Path, ...] = Field((), exclude=True)
    """More `corrections`, for files that could not be read in this `version`. A file takes all of a
    patch's edits if each finds its text, and otherwise none. The patch stage names the patches
    that it left out, and the build goes on."""
    generate: tuple[Generated, ...] = ()
    """Files that a shell command writes before configure."""
    era: ExpectedEra = ExpectedEra()
    """What `--plan` expects of the tree. A build goes by the tree itself."""
    features: dict[Variable, bool] = {}
    """PyTorch's switches, such as `USE_MKLDNN: false`. The build checks that CMake kept them, and
    the manifest lists those that are off."""
    environment: Variables = {}
    """More variables for the build. hipwright itself sets the job count, the targets and the
    version."""
    cmake: Variables = {}
    """CMake cache entries that `setup.py` does not pass on."""
    system_packages: tuple[DebianName, ...] = ()
    """Debian packages to add to a `rootfs` or `container` toolchain, as `NAME` or `NAME/SUITE`. A
    `host` toolchain uses what the machine has."""
    requirements: tuple[Requirement, ...] = ()
    """Python packages for the build. They go into a private environment."""
    run_requirements: tuple[Requirement, ...] = ()
    """Python packages that `run` and the verify stage install beside the wheel's own
    dependencies."""
    check_requirements: tuple[Requirement, ...] = ()
    """Python packages that only the verify stage installs, beside torch."""
    gpu_check: str = ""
    """Python code that the verify stage runs on the simulated card, after the usual checks. It
    fails by raising an error."""
    gaps: dict[Annotated[str, AfterValidator(_processor)], dict[LibraryCheck, Reason]] = {}
    """The libraries that are known to fail on a target, each with what the wheel does instead:
    `gfx1010: {batch_norm: TEXT}`. The names are those that `doctor --simulate` prints."""
    notes: tuple[Reason, ...] = ()
    """Limits of the wheel, which `--plan` and the index's page show."""
    known_failures: tuple[Text, ...] = ()
    """Upstream's tests that are expected to fail, as globs over whole parts of a name:
    `test_linalg.py::TestLinalgCUDA::test_svd_*`."""
    companions: dict[str, Path] = {}
    """The recipe for each name that `--with` accepts."""
    needs: tuple[Path, ...] = ()
    """The recipes of libraries to build before torch."""
    job_memory_gib: Gibibytes = 2
    """The memory to allow for a file that has never been compiled. The default is 2."""
    disk_gib: Gibibytes = 0.1
    """The disk space that a whole build needs. For a pin that was never built, it is an
    estimate."""
    fallback: str | None = None
    """A pin to suggest when this one's source or image cannot be fetched."""
    extends: str | None = None
    """The name or path of a pin to inherit from."""


def _extended(parent: ToolchainRecipe, content: Document, path: Path) -> Document:
    """A toolchain's keys over its parent's.

    `install` and `setup` come after the parent's, and cost only what they add.
    """
    own: Document = {key: content.pop(key) for key in ("install", "setup") if key in content}
    addition = validate(Addition, own, path)
    if parent.kind == "host" and own:
        raise BadInput(f"{path}: hipwright installs nothing into a host toolchain")
    for packages in addition.install:
        parent = parent.with_packages(packages)
    merged = dict(parent)
    if addition.setup and parent.kind == "rootfs":
        merged["additions"] += (Addition(setup=addition.setup),)
    else:
        merged["setup"] += addition.setup
    if isinstance(content.get("environment"), dict):
        content["environment"] = parent.environment | content["environment"]
    return merged | content


def _load_built_packages(additions: object, named_in: Path) -> None:
    """Put each package's recipe in the place of its name. Validation finds any other shape."""
    if not isinstance(additions, list):
        return
    for addition in additions:
        if isinstance(addition, dict) and isinstance(addition.get("build"), list):
            files = BUILT_PACKAGES.find_all(addition["build"], named_in)
            addition["build"] = [validate(BuiltPackage, read_mapping(file), file) for file in files]


def load_toolchain(reference: str, named_in: Path | None = None) -> ToolchainRecipe:
    """Load a toolchain by its name or by the path of its file."""
    recipes: list[ToolchainRecipe] = []
    for path, own in lineage(TOOLCHAINS, TOOLCHAINS.find(reference, named_in)):
        content = {"name": re.sub(r"[^\w.+-]|^\W", "_", path.stem), **own}
        _load_built_packages(content.get("additions"), path)
        if recipes:
            del content["extends"]
            content = _extended(recipes[-1], content, path)
        recipes.append(validate(ToolchainRecipe, content, path))
    return recipes[-1]


def _resolve_references(content: Document, path: Path) -> None:
    """Make names and relative paths absolute, while it is still known which file they are in."""
    locate_source(content.get("source"), path)
    for key in ("patches", "extra_patches", *_CORRECTIONS):
        if isinstance(content.get(key), list):
            content[key] = PATCHES.find_all(content[key], path)
    if isinstance(companions := content.get("companions"), dict):
        content["companions"] = {
            name: recipe and COMPANIONS.find(str(recipe), path)
            for name, recipe in companions.items()
        }
    if isinstance(content.get("needs"), list):
        content["needs"] = COMPANIONS.find_all(content["needs"], path)
    toolchain = content.get("toolchain")
    if isinstance(toolchain, str):
        content["toolchain"] = load_toolchain(toolchain, path)
    elif isinstance(toolchain, dict):
        content["toolchain"] = {"name": toolchain.get("kind"), **toolchain}


def _merged(parent: Any, child: Any) -> Any:
    if not (isinstance(parent, dict) and isinstance(child, dict)):
        return child
    merged = parent | {key: _merged(parent.get(key), value) for key, value in child.items()}
    return {key: value for key, value in merged.items() if value is not None}


def _inherit(parent: Document, child: Document) -> Document:
    """A pin's keys over its parent's. Mappings are merged, and a null takes a key out."""
    base = {key: value for key, value in parent.items() if key not in _NOT_INHERITED}
    if isinstance(base.get("patches", []), list) and isinstance(base.get("extra_patches"), list):
        base["patches"] = base.get("patches", []) + base.pop("extra_patches")
    if child.get("version", base.get("version")) != base.get("version"):
        base = {key: value for key, value in base.items() if key not in _CORRECTIONS}
    if "toolchain" in child:
        base.pop("toolchain", None)
    old, new = base.get("source"), child.get("source")
    if isinstance(old, dict) and isinstance(new, dict) and set(KINDS) & (set(new) - set(old)):
        del base["source"]
    return dict(_merged(base, child))


def load_pin(reference: str) -> Pin:
    """Load a pin by its name or by the path of its file."""
    path = PINS.find(reference)
    files = lineage(PINS, path)
    for file, own in files:
        try:
            _resolve_references(own, file)
        except HipwrightError as error:
            raise BadInput(f"{file}: {error.message}", error.hint) from error
    content = reduce(_inherit, (own for _, own in files))
    if "toolchain" not in content:
        content["toolchain"] = load_toolchain("rootfs")
    pin = validate(Pin, content | {"name": path.stem}, path)
    patches = pin.corrections + pin.corrections_where_found + pin.patches
    return pin.model_copy(update={"patches": patches})
