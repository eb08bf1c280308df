"""Start a module of `compiling`, which an isolated Python would not find.

Usage: ``launch.py MODULE SETTINGS ARGUMENT...``
"""

import gc
import json
import os
import sys

if __name__ == "__main__":
    # This starts for each of some thousand files, and is most of what a cache hit costs.
    gc.disable()
    if sys.version_info >= (3, 8):
        sys.pycache_prefix = os.path.join(os.path.dirname(sys.argv[2]), "bytecode")
        sys.dont_write_bytecode = False
    sys.path.append(os.path.dirname(os.path.abspath(__file__)))
    with open(sys.argv[2], encoding="utf-8") as stream:
        settings = json.load(stream)
    status = __import__("compiling." + sys.argv[1], fromlist=["main"]).main(settings, sys.argv[3:])
    sys.stderr.flush()
    os._exit(status)
