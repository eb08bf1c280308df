"""Start a module of `compiling`, which an isolated Python would not find.

Usage: ``launch.py MODULE SETTINGS ARGUMENT...``
"""

import importlib
import json
import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.dirname(os.path.abspath(__file__)))
    with open(sys.argv[2], encoding="utf-8") as stream:
        settings = json.load(stream)
    sys.exit(importlib.import_module("compiling." + sys.argv[1]).main(settings, sys.argv[3:]))
