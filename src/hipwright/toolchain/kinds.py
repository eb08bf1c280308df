"""From a recipe to the toolchain of its kind."""

from hipwright.recipe.toolchain import ToolchainRecipe
from hipwright.runner import Runner
from hipwright.toolchain.base import Toolchain
from hipwright.toolchain.container import ContainerToolchain
from hipwright.toolchain.host import HostToolchain
from hipwright.toolchain.mends import mended_environment
from hipwright.toolchain.rootfs import RootfsToolchain


def open_toolchain(runner: Runner, recipe: ToolchainRecipe) -> Toolchain:
    if recipe.kind == "rootfs":
        return RootfsToolchain(runner, recipe)
    if recipe.kind == "container":
        return ContainerToolchain(runner, recipe)
    return HostToolchain(recipe)


def run_settings(toolchain: Toolchain) -> dict[str, str]:
    """The variables that programs need beside the recipe's, in a toolchain that has been made."""
    return mended_environment(toolchain.root) if isinstance(toolchain, RootfsToolchain) else {}
