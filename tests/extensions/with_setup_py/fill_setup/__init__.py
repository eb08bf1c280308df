import ctypes
from pathlib import Path

import torch  # noqa: F401  (it loads the libtorch_hip.so that the kernel's library links)

launch = ctypes.CDLL(str(next(Path(__file__).parent.glob("*kernel*.so")))).launch
