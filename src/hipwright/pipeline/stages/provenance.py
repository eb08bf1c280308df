"""The part of a wheel's manifest that is known before there is a wheel."""

from importlib.metadata import version
from typing import Any

from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.plan import public_recipe
from hipwright.pipeline.rebuild import recipe_of
from hipwright.toolchain.installing import keep_recipe
from hipwright.wheels.manifest import FORMAT, AppliedPatch, BuiltLibrary, Manifest, ToolchainUsed


def _inputs(context: BuildContext) -> dict[str, Any]:
    """The keys that a library's entry has too."""
    package, sources, redact = context.package, context.sources, context.runner.redact
    source = {key: value for key, value in sources.origin.items() if key != "edits"}
    if package.subdirectory != ".":
        source["subdirectory"] = package.subdirectory
    patches = [
        AppliedPatch(
            name=each.name,
            reason=redact.in_source(each.reason),
            applies_to=each.applies_to,
            sha256=each.sha256,
            result=sources.patches.get(each.name),
        )
        for each in context.patches()
    ]
    return {
        "source": source,
        "edits": sources.origin.get("edits", {}) | sources.tree.edits,
        "patches": patches,
        "environment": redact.variables(context.environment | package.environment),
        "cmake": redact.variables(package.cmake),
    }


def provenance(context: BuildContext) -> Manifest:
    plan, package, facts = context.plan, context.package, context.tools.facts
    inputs, compiler = _inputs(context), context.host_compiler
    libraries = [
        BuiltLibrary(name=each.package.name, version=each.package.version, **_inputs(each))
        for each in (library.context for library in context.libraries)
    ]
    origins = [(inputs["edits"], inputs["source"]), *((e.edits, e.source) for e in libraries)]
    manifest = Manifest(
        format=FORMAT,
        hipwright=version("hipwright"),
        pin=plan.pin.name,
        version=context.version,
        targets=list(map(str, plan.targets)),
        profile=plan.profile,
        speedups=plan.speedups,
        recipe=recipe_of(plan) if package.is_torch else None,
        modified=any(edits or source["kind"] == "folder" for edits, source in origins),
        toolchain=ToolchainUsed(
            **facts.versions,
            identity=context.view.toolchain.identity(),
            hip_digest=facts.hip_digest,
            host_digest=facts.host_digest,
            recipe=public_recipe(plan.toolchain),
            recipe_key=keep_recipe(context.runner, plan.toolchain),
        ),
        host_compiler={
            "family": compiler.family,
            "version": compiler.version,
            "digest": compiler.digest,
        },
        features_off=list(package.features_off),
        missing_kernels={},
        run_requirements=list(map(context.runner.redact, plan.pin.run_requirements)),
        **inputs,
    )
    return manifest.adding(built_libraries=libraries) if libraries else manifest
