format: 1
reason: >
  Without TensorPipe, torch.distributed.rpc says that it is available and then fails to import.
  A second import of it aborts Python.
edits:
  - file: torch/distributed/rpc/__init__.py
    find: return hasattr(torch._C, "_rpc_init")
    replace: return False
