"""Run one check on one device."""

from . import answer, companion_checks, torch_checks
from .compare import verdict


def smoke(check: str, package: str, device: str) -> "dict[str, str]":
    return verdict(getattr(torch_checks if package == "torch" else companion_checks, check), device)


if __name__ == "__main__":
    answer(smoke)
