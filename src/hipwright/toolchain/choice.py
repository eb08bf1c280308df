"""Which toolchain a build takes."""

from hipwright.errors import BadInput
from hipwright.recipe.pin import Pin, load_toolchain
from hipwright.recipe.toolchain import ToolchainRecipe


def choose_toolchain(pin: Pin, name: str | None, image: str | None) -> ToolchainRecipe:
    """The pin's toolchain, or what --toolchain and --image put in its place."""
    if image and (image.startswith("-") or not image.isprintable()):
        raise BadInput(f"'{image}' is no image's name")
    name = name or ("container" if image else pin.toolchain.kind)
    if name == pin.toolchain.kind:
        recipe = pin.toolchain
    elif name != "container":
        recipe = load_toolchain(name)
    elif image:
        recipe = ToolchainRecipe(name="container", kind="container", image=image)
    else:
        raise BadInput(f"pin {pin.name} names no image", "Give one with --image.")
    if image and recipe.kind != "container":
        raise BadInput(f"--image needs a container toolchain, and {name} is not one")
    recipe = recipe.model_copy(update={"image": image}) if image else recipe
    return recipe.with_packages(pin.system_packages)
