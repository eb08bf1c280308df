"""Wheels for the user's own Python and distribution, with one target's ROCm as a wheel too."""
