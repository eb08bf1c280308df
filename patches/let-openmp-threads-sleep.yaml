format: 1
reason: >
  After a parallel loop, LLVM's OpenMP threads spin for 200 ms, and GCC's for about 5.
  Meanwhile they keep other threads from the cores, such as those of NumPy's OpenBLAS.
edits:
  - file: aten/src/ATen/ParallelOpenMP.cpp
    find: |-
      void init_num_threads() {
        auto nthreads
    replace: |-
      void init_num_threads() {
      #ifdef KMP_VERSION_MAJOR
        if (!std::getenv("KMP_BLOCKTIME") && !std::getenv("OMP_WAIT_POLICY")) {
          kmp_set_blocktime(5);
        }
      #endif
        auto nthreads
