"""The ways in which a package is configured, compiled and packaged."""
