# Failures that say what broke but not why. They come last, and yield to any cause nearby.
format: 1
rules:
  - kind: collective-failure
    role: symptom
    confidence: certain
    cause: RCCL, which connects the GPUs, failed or timed out.
    fix: Run it again with this set, and diagnose that log. RCCL then gives the reason, on a line with NCCL WARN.
    command: export NCCL_DEBUG=INFO
    cases:
      - when: {line: '(?i)timeout|unhandled|system error'}
        check:
          command: export NCCL_DEBUG=INFO
          shows: Run it again with this set. RCCL then prints how it connects the GPUs, and a WARN line for what fails.
          outcomes:
            - sign: it fails or stalls on a link that it calls P2P
              fix: Boot with iommu=pt, or set NCCL_P2P_DISABLE=1.
            - sign: it fails on /dev/shm or on a socket
              fix: Give the container more shared memory, or name the network interface in NCCL_SOCKET_IFNAME.
            - sign: one rank has an error of its own, or never reaches the call
              fix: Diagnose that rank's log, since the others only waited for it.
    forms:
      - text: NCCL error
        example: "RuntimeError: NCCL error: unhandled cuda error"
      - text: NCCL Error
        example: "RuntimeError: NCCL Error 2: unhandled system error"
      - text: hipIpcGetMemHandle
        pattern: 'fail'
        confidence: likely
        cause: The driver and ROCm's runtime do not agree on how to share GPU memory between processes.
        fix: With the kernel's own amdgpu, have the runtime use dma-buf. If that fails too, NCCL_P2P_DISABLE=1 does without sharing.
        command: export HSA_ENABLE_IPC_MODE_LEGACY=0
        cases: []
        example: "p2p.cc:230 NCCL WARN hipIpcGetMemHandle failed : invalid argument"
      - text: NCCL WARN
        pattern: '(?:Cuda|HIP) failure'
        example: "init.cc:100 NCCL WARN Cuda failure 'invalid argument'"
      - text: collective operation timeout
        example: "Watchdog caught collective operation timeout: WorkNCCL(SeqNum=1, OpType=ALLREDUCE)"

  - kind: gpu-library-failure
    role: symptom
    confidence: certain
    cause: A call into one of ROCm's maths libraries failed with {status}.
    fix: Check that the library has code for this GPU, and that the GPU has memory left. This logs the call.
    command: export AMD_LOG_LEVEL=3 ROCBLAS_LAYER=1
    cases:
      - when: {status: 'SOLVER|SPARSE|FFT|(?i:invalid_(?:value|size))'}
        confidence: guess
        cause: A bug or a limit in this release of the ROCm library that returned {status}.
        fix: Run that operator on the CPU. If it works there, the inputs are valid, and the operator needs the CPU or another release of ROCm.
        command: ""
      - when: {status: '(?i)INTERNAL_ERROR|NOT_INITIALIZED'}
        confidence: guess
        cause: The library that returned {status} could not load its kernels for this GPU, or got no memory for its workspace.
    forms:
      - text: _STATUS_
        pattern: '[Ee]rror: (?P<status>(?:HIP|CU)(?:BLAS|SPARSE|SOLVER|RAND)_STATUS_\w+)'
        unless: Warning
        example: "RuntimeError: CUDA error: HIPBLAS_STATUS_INTERNAL_ERROR when calling `hipblasSgemm`"
      - text: rocblas_status_
        pattern: 'Error: .*(?P<status>rocblas_status_\w+)'
        example: "RuntimeError: CUDA error: rocblas_status_internal_error when calling `rocblas_sgemm`"
      - text: "FFT error: "
        pattern: '(?P<status>(?:HIP|CU)FFT_\w+)'
        example: "RuntimeError: cuFFT error: HIPFFT_PARSE_ERROR"

  - kind: gpu-kernel-failure
    role: symptom
    confidence: certain
    cause: A kernel stopped with an exception.
    fix: Often an index is out of range. Run the same inputs on the CPU for a clear message, or the kernels one at a time to see which it is.
    command: export AMD_SERIALIZE_KERNEL=3
    forms:
      - text: unspecified launch failure
        example: "torch.AcceleratorError: HIP error: unspecified launch failure"

  - kind: crash-in-gpu-runtime
    role: symptom
    confidence: certain
    cause: The process crashed inside ROCm's runtime.
    fix: >-
      The fault can be in the program, in the set-up, or in this release of ROCm. This checks the set-up.
      If it finds nothing and a small program crashes too, try another release of ROCm.
    command: hipwright doctor --python python3
    cases:
      - when: {torch_fit: "yes"}
        fix: torch has code for {card}, so that is not why. If this check crashes too, try another release of ROCm.
        command: hipwright smoke --python python3
    forms:
      - text: segfault at
        pattern: 'in lib(?:amdhip64|hsa-runtime64)'
        example: "python[900]: segfault at 18 ip 00007f00 sp 00007ffc error 4 in libamdhip64.so"
      - text: Segmentation fault
        after: 'lib(?:amdhip64|hsa-runtime64)\.so[\d.]*(?:\(| |$)|torch/cuda/__init__\.py'
        unless: 'clang|gcc|[cg]\+\+'
        unless_nearby: ' -o '
        example: |
          Thread 1 "python" received signal SIGSEGV, Segmentation fault.
          0x00007f00 in ?? () from /opt/rocm/lib/libamdhip64.so.6
      - text: access violation
        after: 'amdhip64|torch.cuda.__init__\.py'
        example: |
          Windows fatal exception: access violation
            File "C:\env\torch\cuda\__init__.py", line 180 in is_available

  - kind: crash
    role: symptom
    confidence: certain
    cause: The process crashed on a bad memory access.
    fix: Run it again with this set, to see the Python line at which it ended.
    command: export PYTHONFAULTHANDLER=1
    cases:
      - when: {line: 'Fatal Python error|Windows fatal exception'}
        fix: The traceback below this line says in which call. A debugger shows in which library.
        command: &debugger gdb -batch -ex run -ex backtrace --args python YOUR_PROGRAM
    otherwise:
      - fix: A debugger shows in which library.
        command: *debugger
    forms:
      - behind: [unknown]
        pattern: 'Segmentation fault|SIGSEGV|segfault at|access violation|Speicherzugriffsfehler|segmentation|сегментирования|段错误|^(?:free|malloc|munmap_chunk)\(\): |^double free'
        cause_needs: {phase: run}

  - kind: undefined-symbol
    role: symptom
    confidence: certain
    cause: No library that is linked or loaded defines {name}.
    fix: Build it again in an empty build directory, against the libraries that it runs with.
    cases:
      - when: {stage: load, name: '\(', file: '_C\b|abi3|cpython|rocm|hip'}
        confidence: likely
        cause: "{file} uses {name}, and the source file that defines it was left out of its ROCm build."
        fix: "Take a newer revision of that package, or add the file to its build, or put the use under `#ifndef USE_ROCM`. Then build it in an empty build directory."
      - when: {name: '^__(?:ockl|ocml|oclc)_'}
        confidence: likely
        cause: The GPU code uses {name}, and the device libraries that clang took are of another release or were left out.
        fix: Take clang and its device libraries from one ROCm, and drop any -nogpulib.
      - when: {name: '^__(?:(?:trunc|extend)\w+f2|gnu_[fh]2[fh]_ieee)$'}
        confidence: likely
        cause: clang calls {name} to convert a type of 16 bits, and this libgcc is too old to have it.
        fix: Link with clang's own runtime, by --rtlib=compiler-rt, or with GCC 13 or later.
      - when: {name: '^(?:__kmpc_|omp_|GOMP_)'}
        confidence: likely
        cause: Code that was compiled with OpenMP is not linked with that compiler's runtime, which has {name}.
        fix: Compile and link with one compiler, or link with its runtime, which is libomp for clang and libgomp for GCC.
      - when: {stage: link, name: &torchs '^[^(]*\b(?:at|c10|c10d|torch|caffe2)::', nearby: 'torch_(?:hip|cpu|python)\.(?:dir|dll)|libtorch_\w+\.so: '}
        confidence: likely
        cause: PyTorch uses {name}, and this revision leaves the file that defines it out of this ROCm build.
        fix: Take a newer revision, or turn on the feature that has that file, or guard the use as the file is guarded. Then hipify and build in a clean tree.
      - when: {stage: link, name: *torchs}
        confidence: likely
        cause: torch's headers declare {name}, and the libraries that are linked do not export it.
        fix: >-
          Link with all of this torch's libraries, c10_hip and torch_hip too, and with the compiler that built them, which on Windows is
          clang-cl. If that is done, this torch has a bug, and it takes another release.
      - when: {stage: link}
        fix: Find the file or library that should define it, and see why the build leaves that out.
    forms:
      - missing: symbol
        example: "ImportError: /env/ext/_C.so: undefined symbol: _Z13launch_kernelPf"

  - kind: python-package-mismatch
    role: symptom
    confidence: guess
    cause: The installed {module} is another release or build than the importing code was written for.
    check:
      command: python -c 'import importlib.util, sys; print(importlib.util.find_spec(sys.argv[1]))' {module}
      shows: The command prints which {module} Python finds. The traceback's last frame is the code that asks for it.
      outcomes:
        - sign: another package asks
          fix: Upgrade the older of the two.
        - sign: "{module} itself asks"
          fix: Its ROCm build leaves that part out, so take another revision of it.
        - sign: it is not the {module} that you mean
          fix: Remove the one that hides it, or put yours first on PYTHONPATH.
    cases:
      - when: {importer: ., module: '^(?:triton|torch\w*)$'}
        confidence: likely
        cause: &other_release "{importer} was written for another release of {module}."
        fix: Keep {module}, and take a release of {importer} of the same age, most often a newer one.
      - when: {importer: .}
        confidence: likely
        cause: *other_release
        fix: Upgrade the older of the two. This shows whether their requirements say which.
        command: python -m pip check
    forms:
      - text: cannot import name
        pattern: 'ImportError: cannot import name \S+ from \W?(?P<module>\w+)'
        unless: partially initialized
        example: "ImportError: cannot import name 'cached_download' from 'huggingface_hub'"
      - text: has no attribute
        pattern: 'AttributeError: module .(?P<module>\w+)[\w.]*. has no attribute'
        example: "AttributeError: module 'transformers.utils' has no attribute 'is_hip'"
      - missing: module
        when: {name: '^(?P<module>\w+)\.'}
        example: "ModuleNotFoundError: No module named 'diffusers.models.unet_2d'"

  - kind: file-permission
    role: symptom
    confidence: likely
    cause: This user may not write or read {path}.
    fix: Work in a directory and a virtual environment of your own. An earlier run under sudo may have left files there.
    command: namei -l {path}
    forms:
      - text: Errno 13
        pattern: 'Permission denied: .(?P<path>[^\x27]+)'
        example: "PermissionError: [Errno 13] Permission denied: '/usr/lib/python3/dist-packages/torch'"
      - text: Errno 30
        pattern: 'Read-only file system: .(?P<path>[^\x27]+)'
        example: "OSError: [Errno 30] Read-only file system: '/cache/kernels'"
      - text: detected dubious ownership
        pattern: 'repository at .(?P<path>[^\x27]+)'
        cause: git refuses {path}, which belongs to another user.
        example: "fatal: detected dubious ownership in repository at '/src/pytorch'"
