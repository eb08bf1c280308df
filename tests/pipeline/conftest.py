import pytest
from tiny_project import shrink


@pytest.fixture
def package(build, project):
    """Build a wheel of the tiny project."""
    shrink(project)
    return lambda *flags, until="package", **keys: build("--until", until, *flags, **keys).ok()
