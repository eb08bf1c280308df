"""The topology of KFD, the kernel's compute driver, as ROCm's run-time reads it."""

import os
import re
from pathlib import Path

ROOT = Path("/")
"""The folder that holds sys and dev."""
NODES = Path("sys/class/kfd/kfd/topology/nodes")
VISIBLE = "ROCR_VISIBLE_DEVICES"
Properties = dict[str, int]


def kfd_properties(path: Path) -> Properties | None:
    """A `properties` file, or None if a cgroup keeps us from that card."""
    try:
        lines = re.findall(r"^(\w+) (\d+)$", path.read_text(), re.M)
    except PermissionError:
        return None
    return {name: int(value) for name, value in lines}


def kfd_nodes(root: Path) -> dict[Path, Properties | None]:
    files = sorted((root / NODES).glob("*/properties"), key=lambda each: int(each.parent.name))
    return {each.parent: kfd_properties(each) for each in files}


def _is_within_reach(root: Path, node: Properties) -> bool:
    """A container can have the render nodes of only some cards."""
    minor, folder = node.get("drm_render_minor"), root / "dev/dri"
    return not (minor and folder.exists()) or (folder / f"renderD{minor}").exists()


def _named_by(word: str, gpus: dict[int, Properties]) -> list[int]:
    """An entry of the variable is a position, or the start of a UUID."""
    if re.fullmatch(r"[0-9]{1,9}", word):
        return list(gpus)[int(word) :][:1]
    uuids = {node: each["unique_id"] for node, each in gpus.items() if each.get("unique_id")}
    return [
        node
        for node, uuid in uuids.items()
        if len(word) > len("GPU-") and f"GPU-{uuid:016X}".startswith(word)
    ]


def is_filtered() -> bool:
    return VISIBLE in os.environ


def visible_gpus(root: Path | None = None) -> dict[int, Properties]:
    """By ROCm's number for the node, which counts CPUs too, but no card that is out of reach."""
    root = root or ROOT
    nodes = [each for each in kfd_nodes(root).values() if each and _is_within_reach(root, each)]
    gpus = {number: each for number, each in enumerate(nodes) if each.get("simd_count")}
    if not is_filtered():
        return gpus
    shown: dict[int, Properties] = {}
    for word in os.environ[VISIBLE].upper().split(","):
        named = _named_by(word.strip(), gpus)
        # ROCm stops at the first entry that names no single further card.
        if len(named) != 1 or named[0] in shown:
            break
        shown[named[0]] = gpus[named[0]]
    return shown
