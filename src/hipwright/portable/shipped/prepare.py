"""ROCm's libraries for one kind of AMD GPU. Importing this package prepares them.

`LIB` is their folder. A variable that is set already keeps its value.
"""

import ctypes
import json
import os
import re
from pathlib import Path
from typing import Any

_TOP = Path(__file__).resolve().parent
LIB = _TOP / "lib"
_SETTINGS = json.loads((_TOP / "settings.json").read_bytes())
TARGETS: list[str] = _SETTINGS["targets"]
_OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"
_DEVICE = "/dev/kfd"
_NODES = "/sys/class/kfd/kfd/topology/nodes"


def load(*names: str) -> None:
    """Load libraries, so that whatever asks for one by its name gets this one."""
    for name in names:
        ctypes.CDLL(str(LIB / name))


def _cards() -> dict[str, str]:
    """Each node's processor. The driver hides the cards that a container was not given."""
    found = {}
    for node in os.listdir(_NODES) if os.path.isdir(_NODES) else ():
        try:
            text = Path(_NODES, node, "properties").read_text()
        except OSError:
            continue
        for number in map(int, re.findall(r"^gfx_target_version ([1-9]\d*)$", text, re.M)):
            found[node] = f"gfx{number // 10000}{number // 100 % 100:x}{number % 100:x}"
    return found


def _is_overridden() -> bool:
    return any(name.startswith(_OVERRIDE) and value for name, value in os.environ.items())


def _require_own_card() -> None:
    cards, own = set(_cards().values()), {each.partition(":")[0] for each in TARGETS}
    if cards and not cards & own and not _is_overridden():
        raise RuntimeError(
            f"This torch has code for {', '.join(TARGETS)}, and this machine's GPU is "
            f"{', '.join(sorted(cards))}. Install the wheels that were built for that target."
        )


def _lack() -> str | None:
    if not os.path.exists(_DEVICE):
        return (
            f"there is no {_DEVICE}. Load the amdgpu driver, or give the container "
            f"--device {_DEVICE} --device /dev/dri"
        )
    if not os.access(_DEVICE, os.R_OK | os.W_OK):
        return f"you may not open {_DEVICE}. Join the group that owns it, which is mostly render"
    return None if _cards() else "the amdgpu driver lists no GPU. dmesg may say why"


def explain_failures(core: Any) -> None:
    """Have torch's first use of `cuda` say why it cannot work. `core` is `torch._C`."""
    start = getattr(core, "_cuda_init", None)

    def _cuda_init() -> None:
        assert start
        _require_own_card()
        try:
            start()
        except RuntimeError as error:
            if lack := _lack():
                raise RuntimeError(f"{error}: {lack}.") from error
            raise

    if start:
        core._cuda_init = _cuda_init


def _for_siblings() -> dict[str, str]:
    """The plain variable relabels every GPU, so it serves only where all are to get one label."""
    labels = {node: _SETTINGS["overrides"].get(card) for node, card in _cards().items()}
    are_alike = len(set(labels.values())) == 1
    return {
        _OVERRIDE if are_alike else f"{_OVERRIDE}_{node}": label
        for node, label in labels.items()
        if label
    }


def _prepare() -> None:
    # comgr and MIOpen find the compiler and its headers by this.
    os.environ["HIPW_ROCM"] = str(_TOP)
    for name, value in _SETTINGS["environment"].items():
        os.environ.setdefault(name, value)
    if not _is_overridden():
        os.environ.update(_for_siblings())


_prepare()
