"""Have the PEP 517 back end of the source in the current folder make a wheel.

Usage: ``backend.py MODULE FOLDER``
"""

import importlib
import sys

if __name__ == "__main__":
    del sys.path[0]
    importlib.import_module(sys.argv[1]).build_wheel(sys.argv[2])
