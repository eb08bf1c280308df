"""Which compiler takes the host files."""

from dataclasses import dataclass, field

from hipwright.files import digest
from hipwright.pipeline.plan import Plan
from hipwright.recipe.package import PackageRecipe
from hipwright.toolchain.facts import Facts

# From 18 on, clang mangles some templates in a way that g++ does not, and an extension that g++
# builds would not link. PyTorch gives its HIP files the same flag.
_LIKE_GCC = "-fclang-abi-compat=17"


@dataclass(frozen=True)
class HostCompiler:
    family: str
    version: str
    digest: str
    variables: dict[str, str] = field(default_factory=dict)
    """CMake has to know the real compiler, since each refuses some of the other's flags."""


def wants_clang(plan: Plan) -> bool:
    named = {"CC", "CXX"} & plan.environment().keys()
    return plan.pin.host_compiler == "clang" and plan.speedups and not named


def choose_host_compiler(plan: Plan, package: PackageRecipe, facts: Facts) -> HostCompiler:
    if not (package.is_torch and wants_clang(plan) and facts.openmp_clang):
        return HostCompiler(facts.host_family, facts.host_compiler, facts.host_digest)
    variables = {
        "CC": facts.openmp_clang,
        "CXX": f"{facts.openmp_clang}++",
        "CXXFLAGS": f"{_LIKE_GCC} {plan.environment().get('CXXFLAGS', '')}".strip(),
    }
    return HostCompiler("clang", facts.compiler, digest(facts.hip_digest), variables)
