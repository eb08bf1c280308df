format: 1
reason: CuPy calls only hipFFT, and Debian's toolchain has no librocfft.so to link with.
edits:
  - file: install/cupy_builder/_features.py
    find: "'rocfft',"
    replace: "# rocfft is not linked"
