"""A simulated card, on which ROCm and torch run unchanged with no GPU."""
