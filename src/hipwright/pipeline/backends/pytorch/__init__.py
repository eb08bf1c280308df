"""PyTorch's CMake build, whose ninja graph hipwright runs itself."""
