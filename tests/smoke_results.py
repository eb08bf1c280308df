"""A result of `smoke --json`, which only a card could give."""

import json
from pathlib import Path

from hipwright.files import sha256_of


def smoke_result(file, status="passed", target="gfx906", encoding="utf-8", **keys):
    check = {"name": "matmul", "package": "torch", "device": "cuda:0", "seconds": 1}
    result = {
        "format": 1,
        "ok": status == "passed",
        "date": "2026-01-02",
        "torch": file.name.split("-")[1],
        "wheels": {file.name: sha256_of(file)},
        "override": None,
        "devices": [{"id": "cuda:0", "name": "Radeon VII", "target": target}],
        "checks": [check | {"status": status}],
    }
    Path("smoke.json").write_text(json.dumps(result | keys), encoding)
    return "smoke.json"
