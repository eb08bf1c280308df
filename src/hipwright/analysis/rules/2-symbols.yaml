# Missing symbols with a cause of their own. The broader rules for symbols come later.
format: 1
rules:
  - kind: clang-mangling
    confidence: likely
    cause: The host compiler and the HIP compiler give one template different names, as clang 18 changed them.
    fix: Use GCC for the host files, and have the HIP compiler keep the older names. Then build again.
    command: export CC=gcc CXX=g++ HIPCC_COMPILE_FLAGS_APPEND="$HIPCC_COMPILE_FLAGS_APPEND -fclang-abi-compat=17"
    fix_needs: {phase: build}
    otherwise:
      - when: {phase: run}
        fix: >-
          No setting fixes this library. Install another build of it, or build it again with GCC for the
          host files and with -fclang-abi-compat=17 in HIPCC_COMPILE_FLAGS_APPEND.
        command: ""
    cases:
      - when: {toolchain: .}
        fix: "Have the HIP compiler keep the older names. If the pin has `host_compiler: clang`, take that out too."
        command: export HIPCC_COMPILE_FLAGS_APPEND="$HIPCC_COMPILE_FLAGS_APPEND -fclang-abi-compat=17"
    forms:
      - missing: symbol
        when: {name: '_data_ptr(?:<.*, 0>|I.*Li0E)|^_Z.*TnNSt\w*enable_if'}
        example: "ImportError: /env/torch/lib/libtorch_hip.so: undefined symbol: _ZNK2at10TensorBase14const_data_ptrIfLi0EEEPKT_v"

  - kind: rocm-smi-not-linked
    confidence: likely
    cause: The code calls {name}, and is not linked with librocm_smi64, which has it.
    fix: Link that library, in an empty build directory.
    command: export LDFLAGS="$LDFLAGS -L${ROCM_PATH:-/opt/rocm}/lib -Wl,--no-as-needed -lrocm_smi64"
    cases:
      - when: {toolchain: rootfs}
        command: export LDFLAGS="$LDFLAGS -Wl,--no-as-needed -lrocm_smi64"
      - when: {toolchain: .}
        command: export LDFLAGS="$LDFLAGS -L/opt/rocm/lib -Wl,--no-as-needed -lrocm_smi64"
      - when: {stage: load}
        fix: Build it again with -lrocm_smi64. Until then, load that library first.
        command: export LD_PRELOAD=librocm_smi64.so
    forms:
      - missing: symbol
        when: {name: '^rsmi_(?:init|shut_down|is_P2P_accessible)\b'}
        example: "ld: lib/libtorch_hip.so: undefined reference to `rsmi_init'"

  - kind: two-rocm-installs
    confidence: likely
    cause: Libraries of two ROCm releases were mixed, and the older one lacks {name}.
    fix: >-
      Keep one ROCm on the paths. The other is often the distribution's libhsa-runtime64, which Open MPI
      brings in, or the copy inside a torch wheel. This lists those that the loader knows.
    command: ldconfig -p | grep -E 'libhsa-runtime64|libamdhip64'; printenv LD_LIBRARY_PATH
    cases:
      - when: {toolchain: .}
        fix: Give the pin a toolchain whose packages all come from one ROCm release.
        command: ""
      - when: {name: ^hsa_, stage: link}
        cause: The linker took an older libhsa-runtime64 than this ROCm's, most often the distribution's, which Open MPI brings in.
        fix: Remove the package libhsa-runtime64-1, or put ROCm's own directory first and configure again.
        command: export LDFLAGS="-Wl,-rpath-link,${ROCM_PATH:-/opt/rocm}/lib $LDFLAGS"
    forms:
      - missing: symbol
        when: {name: '^(?:hsa_amd_|hsa_\w+@ROCR|hsaKmt)'}
        example: "ld: libamdhip64.so: undefined reference to `hsa_amd_vmem_map@ROCR_1'"
      - missing: symbol
        when: {name: '^(?:drm[A-Z]|amdgpu_)'}
        cause: The libdrm in use lacks {name}, so it is older than this ROCm needs, or it is not linked.
        fix: Install the libdrm that comes with this ROCm, and keep an older one, such as conda's, off the paths.
        command: ldconfig -p | grep libdrm
        example: "ImportError: /opt/rocm/lib/libhsa-runtime64.so.1: undefined symbol: amdgpu_va_get_start_addr"
      - missing: symbol
        when: {file: '(?:^|/)lib(?:roc|hip|amd|hsa|rccl|MIOpen|aotriton)[^/]*\.so'}
        confidence: guess
        cause: "{file} was built against another build of the library that should have {name}."
        check:
          command: ldd {file}
          shows: The command lists the libraries that it loads.
          outcomes:
            - sign: ROCm's come from more than one place
              fix: Take all but one ROCm off LD_LIBRARY_PATH and out of the loader's configuration.
            - sign: they all come from one ROCm
              fix: This build of the library left that code out. Install another build of it, or build it again with that part.
        cases: []
        unless: 'LLVM_|_TINFO_|GLIBC|CXXABI|ios_base|std::|_ZN?K?St'
        example: "ImportError: /opt/rocm/lib/librocsolver.so.0: undefined symbol: _Z12gemm_checkerPv"
      - text: "rocBLAS error: Could not load"
        unless_nearby: 'No such file|Cannot read|Permission denied'
        cause: rocBLAS finds its kernel files and cannot read them, so they belong to another release of ROCm than the loaded library.
        cases: []
        example: "rocBLAS error: Could not load /opt/rocm/lib/rocblas/library/TensileLibrary_lazy_gfx906.dat"
      - text: safe runtime search path
        after: 'runtime library \[(?P<name>lib(?:hsa-runtime64|amdhip64)[\w.]*)'
        role: clue
        explains: [undefined-symbol]
        cause: There are two copies of {name}, and the linker took the wrong one.
        example: |
          Cannot generate a safe runtime search path for target torch_hip because
          runtime library [libamdhip64.so.6] in /opt/rocm/lib may be hidden by files in:
