"""Whether each card computes what the CPU does."""

import os
from collections.abc import Callable
from datetime import date

from hipwright.index.evidence import FORMAT, Check, Device, SmokeResult
from hipwright.trials.subject import Subject

_OF_TORCH = (
    "matmul",
    "convolution",
    "reduction",
    "fft",
    "random",
    "lstm",
    "dataloader",
    "training",
)
_COMPANIONS = ("torchvision", "torchaudio", "cupy", "tensorflow")
_WRONG = (
    "Do not trust this card's results with this build. Unset HSA_OVERRIDE_GFX_VERSION, and see "
    "what `hipwright doctor` says of PCIe atomics and rocBLAS."
)


def _check(subject: Subject, device: Device, name: str, package: str) -> Check:
    outcome = subject.environment.run("smoke", check=name, package=package, device=device.id)
    facts = vars(outcome.failure) if outcome.failure else outcome.answer
    fix = {"fix": _WRONG} if facts["status"] == "wrong" else {}
    return Check(
        name=name, package=package, device=device.id, seconds=outcome.seconds, **facts | fix
    )


def smoke(subject: Subject, on_check: Callable[[Device, Check], None]) -> SmokeResult:
    wanted = dict.fromkeys(_OF_TORCH, "torch")
    wanted |= {each: each for each in _COMPANIONS if each in subject.environment.python.modules}
    checks = []
    for device in subject.devices:
        for name, package in wanted.items():
            checks.append(_check(subject, device, name, package))
            on_check(device, checks[-1])
    return SmokeResult(
        format=FORMAT,
        ok=not any(each.failed for each in checks),
        date=date.today().isoformat(),
        torch=subject.torch.version,
        wheels=subject.wheels,
        override=os.environ.get("HSA_OVERRIDE_GFX_VERSION"),
        devices=subject.devices,
        checks=checks,
    )
