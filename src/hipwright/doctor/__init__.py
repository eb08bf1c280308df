"""Checking a machine for building wheels and for running them."""
