"""Putting wheels where pip and uv find them: a static index in a folder, or a server."""
