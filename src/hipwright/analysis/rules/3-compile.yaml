# Compiling and linking.
format: 1
rules:
  - kind: miopen-batch-norm-unsupported
    confidence: certain
    cause: MIOpen's batch norm has assembly that {gfx} lacks, so it cannot be compiled. gfx1010 is one such target.
    fix: >-
      Have torch use its own batch norm: set torch.backends.cudnn.enabled = False, or call the layer within
      torch.backends.cudnn.flags(enabled=False).
    values: {gfx: this GPU}
    forms:
      - text: valid operand
        pattern: 'error: '
        after: 'v_add_f32 \S+ \S+ \S+ row_bcast:15'
        example: |
          MIOpenBatchNormFwdTrainSpatial.cl:732:23: error: not a valid operand.
            732 |    "v_add_f32 %0 %0 %0 row_bcast:15 row_mask:0xa\n"

  - kind: unsupported-gfx-target
    confidence: certain
    cause: This compiler does not know the target {target}.
    fix: Check its spelling, then drop it or use a ROCm that has it. This lists the known ones.
    command: '"$(hipconfig --hipclangpath)/clang" --target=amdgcn-amd-amdhsa -print-supported-cpus'
    cases:
      - when: {toolchain: .}
        fix: Check its spelling, or take a pin whose ROCm has it. `hipwright pins` lists their targets.
        command: ""
      - when: {target: '[ ,;]'}
        cause: The list of targets reached the compiler as one word, {target}.
        fix: Separate the targets as this project expects. PyTorch takes semicolons.
        command: ""
    forms:
      - text: invalid target ID
        pattern: "invalid target ID:? '?(?P<target>[^']*?)(?:'|; format|$)"
        values: {target: that was given}
        example: "clang: error: invalid target ID 'gfx1201'; format is a processor name"
      - text: gpu architecture
        pattern: "(?i)unsupported (?:HIP|CUDA) gpu architecture:? '?(?P<target>gfx[\\w:+-]*|native)"
        example: "clang++: error: unsupported HIP gpu architecture: gfx950"
      - text: is not a recognized processor
        pattern: "'(?P<target>gfx\\w+)'"
        example: "'gfx1030' is not a recognized processor for this target (ignoring processor)"
      - text: unknown target CPU
        pattern: "'(?P<target>gfx\\w+)'"
        example: "error: unknown target CPU 'gfx90a'"
      - text: cannot find ROCm device library
        pattern: "library for (?P<target>gfx\\w+)"
        cause: The installed device libraries have nothing for {target}.
        example: "clang: error: cannot find ROCm device library for gfx1151; provide its path"
      - text: Invalid AMD GPU target
        pattern: "target:? '?(?P<target>gfx\\w+)"
        example: "error: Invalid AMD GPU target: gfx806"
      - text: "error: "
        pattern: '(?i)error: unsupported (?:AMDGPU |offload |gpu )+arch\w*:? .?(?P<target>gfx\w+)'
        example: "clang: error: unsupported offload arch 'gfx1250'"
      - text: invalid offload arch combinations
        pattern: 'combinations: .(?P<target>[\w:+-]+)'
        cause: The target {target} was given both with and without a feature such as xnack.
        fix: Name each processor either with the feature or without it.
        command: printenv PYTORCH_ROCM_ARCH
        example: "clang: error: invalid offload arch combinations: 'gfx90a' and 'gfx90a:xnack+'"

  - kind: device-libs-missing
    confidence: certain
    cause: clang does not find the ROCm device libraries of its own version.
    fix: Install rocm-device-libs, and point HIP_DEVICE_LIB_PATH at its bitcode directory.
    command: export HIP_DEVICE_LIB_PATH="$(dirname "$(find /opt/rocm/ /usr/lib -name ockl.bc -print -quit 2>/dev/null)")"
    cases:
      - when: {toolchain: rootfs}
        fix: >-
          Take HIP_DEVICE_LIB_PATH out of the pin and the toolchain, so that hipwright finds them itself,
          and check that the toolchain installs rocm-device-libs.
        command: ""
      - when: {toolchain: container|unknown}
        fix: Set HIP_DEVICE_LIB_PATH in the `environment` of the pin to the toolchain's directory that holds ockl.bc.
        command: ""
      - when: {toolchain: host}
        fix: Install them.
        command: sudo apt install rocm-device-libs
      - when: {rocm: pip}
        fix: Point clang at those in ROCm's Python package.
        command: export HIP_DEVICE_LIB_PATH="$(rocm-sdk path --root)/lib/llvm/amdgcn/bitcode"
    forms:
      - text: cannot find ROCm device library
        example: "clang++: error: cannot find ROCm device library for ABI version 6; provide its path"
      - text: cannot find ROCm installation
        example: "clang-11: error: cannot find ROCm installation.  Provide its path via --rocm-path"
      - text: "error: "
        pattern: "(?i)(?:no such file|cannot open|could not open).*(?:ocml|ockl|oclc_\\w+|hip)(?:\\.amdgcn)?\\.bc"
        example: "clang: error: no such file or directory: '/opt/rocm/amdgcn/bitcode/ocml.bc'"

  - kind: libstdcxx-headers-missing
    confidence: likely
    cause: clang takes its C++ library from the newest GCC on the machine, and that one has no {name}.
    fix: Install the C++ development files of the newest GCC.
    command: sudo apt install "libstdc++-$(ls /usr/lib/gcc/x86_64-linux-gnu | sort -n | tail -1)-dev"
    cases:
      - when: {system: windows}
        cause: The kernel compiler does not find the C++ header {name}.
        fix: Install the C++ build tools of Visual Studio, or a newer ROCm, whose kernels need none.
        command: ""
      - when: {nearby: '/c\+\+/\S+ fatal error: .?(?:math|stdlib)\.h'}
        cause: An -isystem /usr/include comes before the C++ headers, and hides {name} from them.
        fix: Take that flag out, and /usr/include out of CPLUS_INCLUDE_PATH.
        command: ""
      - when: {system: fedora}
        command: sudo dnf install gcc-c++ libstdc++-devel
      - when: {nearby: 'gcc/x86_64-linux-gnu/(?P<gcc>\d+)'}
        command: sudo apt install libstdc++-{gcc}-dev
      - when: {toolchain: rootfs|container|unknown}
        fix: Add libstdc++-N-dev to `system_packages` in the pin, where N is the version of the toolchain's newest GCC.
        command: ""
    forms:
      - missing: header
        when: {name: '^(?:c(?:math|stdlib|stddef|stdint|stdio|string|assert|limits)|limits|algorithm|iostream|string|vector|type_traits|utility|memory|new|array|complex|atomic|chrono|math\.h|stdlib\.h|tuple|map|functional|thread|mutex|optional|stdexcept|initializer_list|bits/c\+\+config\.h)$'}
        example: "/opt/rocm/include/hip/a.h:9:10: fatal error: 'type_traits' file not found"
      - missing: library
        when: {name: '^stdc\+\+$'}
        example: "ld.lld: error: unable to find library -lstdc++"
      - text: Could not find standard C++ header
        pattern: "header '(?P<name>\\w+)'"
        example: "a.h:41:4: error: \"Could not find standard C++ header 'cmath'. Add -v to your compilation command\""

  - kind: libstdcxx-too-new
    confidence: likely
    cause: This GCC's C++ headers are too new for the HIP compiler or for the source.
    fix: Install an older GCC, and have clang use its headers. This takes version 13.
    command: export HIPCC_COMPILE_FLAGS_APPEND="$HIPCC_COMPILE_FLAGS_APPEND "--gcc-install-dir="$(dirname "$(gcc-13 -print-libgcc-file-name)")"
    cases:
      - when: {toolchain: .}
        fix: Add an older libstdc++-N-dev to `system_packages` in the pin, and --gcc-install-dir=/usr/lib/gcc/x86_64-linux-gnu/N to HIPCC_COMPILE_FLAGS_APPEND in its `environment`.
        command: ""
    forms:
      - text: __glibcxx_assert_fail
        pattern: "error: "
        confidence: certain
        example: "/usr/include/c++/15.1.1/array:219:2: error: reference to __host__ function '__glibcxx_assert_fail' in __host__ __device__ function"
      - text: "error: "
        pattern: "include/(?:c\\+\\+/|g\\+\\+-v)\\S+ error: .*(?:__host__ function|__noinline__|noinline|expected expression|__float128|_Float\\d+|__builtin_|attribute)"
        example: "/usr/include/c++/12/bits/shared_ptr_base.h:196:22: error: use of undeclared identifier 'noinline'"
      - text: "error: "
        pattern: '(?:/include/c\+\+/|/include/g\+\+-v)\d\S* error: .*(?:is ambiguous|no template named|unknown type name|constexpr|consteval|redefinition of|does not refer to a value)'
        after: 'generated when compiling for'
        role: symptom
        confidence: guess
        fix: This shows whether the newest GCC is much younger than ROCm. If so, have clang use an older one's headers, with --gcc-install-dir.
        command: ls /usr/lib/gcc/*; hipconfig --version
        example: |
          /usr/include/c++/14/format:90:7: error: no template named '__unicode_view'
          1 error generated when compiling for gfx906.

  - kind: missing-cstdint
    confidence: likely
    cause: The source uses {name} without <{header}>, which newer C++ libraries no longer bring in unasked.
    fix: "Add `#include <{header}>` to that file, or have the compiler include it everywhere."
    command: export CXXFLAGS="$CXXFLAGS -include "{header}
    fix_needs: {phase: build}
    cases:
      - when: &by_hipcc {nearby: 'errors? generated when compiling for|FAILED: [^:]*\.(?:hip|cu)\.o|\.(?:hip|cuh?):\d+:\d+: error'}
        command: export HIPCC_COMPILE_FLAGS_APPEND="$HIPCC_COMPILE_FLAGS_APPEND -include "{header}
    otherwise:
      - fix: "Add `#include <{header}>` to that file."
        command: ""
    forms:
      - text: "error: "
        pattern: 'error: .*?(?P<name>[\w:]+)\S? (?:in namespace|does not name|was not declared|has not been|is not a member|has incomplete)|error: .*(?:incomplete type|library function) .(?P<name>[\w:]+)'
        # The first error, and a note that comes before the next one.
        after: '^(?:[^:]|:[^ ]|:?[^r]: )*error: (?:[^:]|:[^ ]|:?[^r]: )*?note: [^#]{0,200}?(?:#include|defined in header|include the header) .?<(?P<header>[\w./]+)>'
        cause: The source uses {name} without <{header}>, as the compiler's note says.
        confidence: certain
        example: |
          a.h:9:8: error: 'barrier' in namespace 'std' does not name a template type
          a.h:2:1: note: 'std::barrier' is defined in header '<barrier>'; did you forget to '#include <barrier>'?
      - missing: declaration
        when: {header: ., scope: ^std$}
        example: "a.cpp:9:16: error: no member named 'runtime_error' in namespace 'std'"
      - missing: declaration
        when: {header: '^c(?:stdint|assert|limits)$', scope: ^$}
        example: "a.h:12:3: error: 'uint32_t' does not name a type"

  - kind: unroll-werror
    confidence: certain
    cause: -Werror turned the harmless warning about a loop that was not unrolled into an error.
    fix: Keep that warning a warning.
    command: export HIPCC_COMPILE_FLAGS_APPEND="$HIPCC_COMPILE_FLAGS_APPEND -Wno-error=pass-failed"
    forms:
      - text: not unrolled
        pattern: "error: .*loop.* not unrolled"
        example: "a.hip:3:17: error: loop not unrolled: the optimizer was unable to perform the requested transformation [-Werror,-Wpass-failed=transform-warning]"

  - kind: werror-new-gcc
    confidence: certain
    cause: This compiler raises the warning {warning}, and the project makes warnings errors.
    fix: Keep that warning a warning, or use an older compiler. Then configure again.
    command: export CFLAGS="$CFLAGS "-Wno-error={warning} CXXFLAGS="$CXXFLAGS "-Wno-error={warning}
    cases:
      - when: *by_hipcc
        command: export HIPCC_COMPILE_FLAGS_APPEND="$HIPCC_COMPILE_FLAGS_APPEND "-Wno-error={warning}
    forms:
      - text: "error: "
        pattern: "\\[-Werror(?:=|,-W)(?P<warning>[\\w+#-]+)"
        example: "a.cc:9:3: error: 'x' may be used uninitialized [-Werror=maybe-uninitialized]"
      - text: "error: "
        pattern: 'error: .*\[-W(?P<warning>incompatible-(?:function-)?pointer-types|implicit-function-declaration|int-conversion|implicit-int|template-body|enum-constexpr-conversion|missing-template-arg-list-after-template-kw|c\+\+11-narrowing[\w-]*)\]'
        cause: Newer compilers make the warning {warning} an error, and this source is older.
        example: "a.c:9:3: error: implicit declaration of function 'syscall' [-Wimplicit-function-declaration]"
      - text: warnings being treated as errors
        role: symptom
        cause: This compiler raises a warning, and the project makes warnings errors.
        command: export CFLAGS="$CFLAGS -Wno-error" CXXFLAGS="$CXXFLAGS -Wno-error"
        cases: []
        example: "cc1plus: all warnings being treated as errors"

  - kind: ck-unsupported-target
    confidence: likely
    cause: This Composable Kernel has no code for {gfx}.
    fix: Drop that target, update the composable_kernel submodule, or turn its kernels off (PyTorch 2.9 and later).
    command: export USE_ROCM_CK_GEMM=0 USE_ROCM_CK_SDPA=0
    values: {gfx: one of the targets}
    cases:
      - when: {nearby: 'gridwise_generic_reduction|MIOpen Error'}
        cause: MIOpen compiles a kernel as the program runs, and that kernel has no code for {gfx}.
        fix: Set torch.backends.cudnn.enabled = False around that layer, which is most often an RNN. torch then uses its own kernels.
        command: ""
      - when: {line: /fbgemm/}
        cause: The copy of Composable Kernel inside FBGEMM GenAI has no code for {gfx}.
        fix: Keep FBGEMM GenAI out of the build, or update that copy.
        command: export USE_FBGEMM_GENAI=0
      - when: {line: /mslk/}
        cause: The copy of Composable Kernel inside MSLK has no code for {gfx}.
        fix: Keep MSLK out of the build, or update that copy.
        command: export USE_MSLK=0
      - when: {line: 'flash.att|xformers|aiter|onnxruntime|MIOpen', toolchain: ^$}
        fix: Drop that target, or build this package without its Composable Kernel back end. flash-attention has one in Triton.
        command: ""
    forms:
      - behind: [system-package-missing]
        when: {name: ^ck_, stage: link}
        cause: The build skipped {name}, since Composable Kernel supports none of the targets, and still links it.
        fix: Turn its kernels off, and configure again.
      - text: BUFFER_RESOURCE_3RD_DWORD
        pattern: "error: "
        example: "a.hpp:28:36: error: use of undeclared identifier 'CK_TILE_BUFFER_RESOURCE_3RD_DWORD'"
      - text: "error: "
        pattern: "include/ck(?:_tile)?/\\S+ error: .*(?:needs target feature|not supported on this GPU|invalid operand|[Uu]nsupported|Need to define)"
        example: "/src/include/ck/utility/a.hpp:9:5: error: '__builtin_amdgcn_mfma_f32_32x32x1f32' needs target feature mai-insts"

  - kind: library-unsupported-target
    confidence: likely
    cause: A library or kernel uses an instruction that {gfx} does not have.
    fix: Use a version of it that supports this target, or drop the target.
    values: {gfx: the target}
    forms:
      - text: "Cannot select: intrinsic"
        pattern: '%llvm\.amdgcn\.(?P<instruction>[\w.]*(?:dot|mfma|wmma|bf16|fp8|bf8)[\w.]*)'
        cause: A kernel uses the instruction {instruction}, which {gfx} does not have.
        cases:
          - when: {instruction: bf16}
            cause: A kernel uses the bfloat16 instruction {instruction}, which {gfx} does not have.
            fix: Use float16 or float32. torch.cuda.is_bf16_supported() counts emulation, which Triton's kernels do not get.
          - when: {instruction: fp8|bf8}
            fix: Use a data type of 16 bits.
        example: "LLVM ERROR: Cannot select: intrinsic %llvm.amdgcn.sdot4"
      - text: invalid operand for instruction
        example: "<inline asm>:2:20: error: invalid operand for instruction"
      - text: not supported on this GPU
        example: "<inline asm>:1:2: error: instruction not supported on this GPU"
      - text: <inline asm>
        pattern: "^<inline asm>:\\d+:\\d+: error"
        example: "<inline asm>:1:26: error: not a valid operand."
      - text: needs target feature
        pattern: __builtin_amdgcn
        example: "a.hip:4:9: error: '__builtin_amdgcn_sdot4' needs target feature dot1-insts"
      - text: Illegal instruction detected
        example: "error: Illegal instruction detected: Invalid dpp_ctrl value: broadcasts are not supported on GFX10+"
      - text: invalid or not supported by
        cause: This library has no kernels for {gfx}.
        fix: Its setup.py has a fixed list of targets. Add yours to it, build its Triton back end, or do without it.
        command: export FLASH_ATTENTION_TRITON_AMD_ENABLE=TRUE
        cases:
          - when: {line: '^[^F]*$'}
            fix: Use a version of it that supports this target, or add the target to its list.
            command: ""
        example: "AssertionError: One of GPU archs of ['gfx906'] is invalid or not supported by Flash-Attention"
      - text: unsupported target
        pattern: 'error: unsupported target: .gfx'
        cause: Triton has no code generator for {gfx}.
        example: "loc(\"kernel.py\":9:0): error: unsupported target: 'gfx803'"
      - text: Unsupported architecture
        pattern: 'error: '
        cause: A library has no code for {gfx}.
        example: "/opt/rocm/include/rocwmma/config.hpp:70:2: error: static assertion failed: Unsupported architecture"
      - text: --target_gpus
        pattern: 'error: argument --target_gpus'
        cause: AOTriton supports none of the targets that were given.
        fix: Build without the attention kernels.
        command: export USE_FLASH_ATTENTION=0 USE_MEM_EFF_ATTENTION=0
        example: "generate.py: error: argument --target_gpus: expected at least one argument"
      - text: No supported
        pattern: 'No supported (?:GPU |ROCm )?architectures|None of the detected ROCm'
        cause: This library supports none of the targets that were given.
        example: "No supported architectures were found in PYTORCH_ROCM_ARCH"
      - text: has no device code compatible
        example: "ERROR: HIP kernel mul_mat has no device code compatible with HIP arch 906."
      - text: not supported in this architecture
        cause: Triton has no code for this data type on {gfx}.
        fix: Use another data type, such as float16.
        example: "ValueError: type fp8e4nv not supported in this architecture."

  - kind: needs-cuda
    confidence: likely
    cause: This package, or this build of it, is for NVIDIA's CUDA.
    fix: Install its ROCm build or fork, or turn its CUDA parts off.
    forms:
      - text: CUDA_HOME
        pattern: '(?:Error|Exception): .*CUDA_HOME'
        check:
          command: python -c 'import torch; print(torch.version.hip)'
          shows: The command prints the version of HIP in the torch that the package is built against.
          outcomes:
            - sign: it prints None
              needs: {torch_build: cuda|cpu}
              fix: Install a ROCm build of torch, and build the package with --no-build-isolation.
            - sign: it prints a version
              needs: {torch_build: rocm}
              fix: Build the package with --no-build-isolation, so that it sees this torch. If it still asks for CUDA, take its ROCm fork.
        example: "OSError: CUDA_HOME environment variable is not set."
      - text: No CMAKE_CUDA_COMPILER could be found
        example: No CMAKE_CUDA_COMPILER could be found.
      - text: libcuda.so cannot found
        example: "AssertionError: libcuda.so cannot found!"
      - text: CUDA driver version is insufficient
        example: "RuntimeError: CUDA driver version is insufficient for CUDA runtime version"
      - text: in asm
        pattern: 'error: invalid (?:in|out)put constraint .[=+]?[lfh]. in asm'
        cause: The source holds NVIDIA assembly, which hipify cannot translate.
        confidence: certain
        example: "ops.hip:20:9: error: invalid input constraint 'l' in asm"
      - text: "error: "
        pattern: 'error: (?:unknown argument|unsupported option):? .-+(?:gencode|use_fast_math|expt-|extended-lambda|ptxas|Xptxas|lineinfo|maxrregcount|threads|generate-line)'
        cause: The build gives nvcc's flags to ROCm's compiler.
        confidence: certain
        example: "clang++: error: unknown argument: '--use_fast_math'"
      - missing: program
        when: {stem: ^nvcc$}
        unless_nearby: hipcc|hipconfig
        example: "/bin/sh: 1: nvcc: not found"
      - missing: library
        when: {stem: '^(?:cuda|cudart|cublas\w*|cudnn\w*|cusparse\w*|curand|nvrtc|nvidia-ml|cupti|nccl)$'}
        example: "ImportError: libcudart.so.12: cannot open shared object file: No such file or directory"
      - missing: symbol
        when: {name: '^cu(?:da|blas)?[A-Z]'}
        example: "AttributeError: python3: undefined symbol: cudaGetDeviceCount"
      - missing: header
        when: {name: '^(?:(?:cuda\w*|cublas\w*|cusparse|curand\w*|cudnn|cufft|cusolver\w*|nvrtc|mma|cooperative_groups)\.|(?:cooperative_groups|cub|cuda)/)'}
        unless: /(?:nvidia|nvcc)_detail/|/thrust/
        cause: The source includes NVIDIA's {name}, which hipify did not or cannot translate.
        fix: Use a version of it that supports ROCm, and a ROCm build of each library that it includes.
        example: "/ext/csrc/ops.h:4:10: fatal error: cuda_bf16.h: No such file or directory"
      - missing: declaration
        when: {name: '^(?:CU[A-Z]*_[A-Z]|cu(?:da|blas|blasLt|sparse|solverDn|dnn|fft|rand)?[A-Z]|_*nv_|nvrtc|nvml)'}
        role: symptom
        cause: The source uses NVIDIA's {name}, which hipify does not translate.
        fix: "Take a revision that supports ROCm, or give that code HIP's name for it, or put it under `#ifndef USE_ROCM`."
        example: "/src/aten/src/ATen/hip/Blas.cpp:40:9: error: use of undeclared identifier 'cublasLtMatmulAlgoCheck'"

  - kind: extension-torch-mismatch
    confidence: likely
    cause: The extension was written or built for another version of PyTorch.
    fix: >-
      Take the release of the extension that matches your torch, and build it against that, or install it from
      where torch came from. PyPI's wheels are for CUDA.
    command: python -c 'import torch; print(torch.__version__, torch.version.hip)'
    cases:
      - when: {extension_fit: cuda}
        confidence: certain
        cause: The installed {extension} is a CUDA build, as PyPI's is, and torch is a ROCm one.
        fix: Remove it. Then install it from where torch came from, or build it against this torch, with --no-deps.
        command: python -m pip uninstall {extension}
      - when: {extension_fit: other-torch}
        confidence: certain
        cause: The installed {extension} needs {extension_needs}, and torch is {torch}.
        fix: Remove it. Then install its release for torch {torch} from where torch came from, or build that against this torch. What PyPI has compiled is for CUDA.
        command: python -m pip uninstall {extension}
    forms:
      - missing: requirement
        when: {name: ^torch$, have: .}
        role: notice
        explains: [extension-torch-mismatch, extension-binary-missing, undefined-symbol, needs-cuda]
        confidence: certain
        cause: "{file} needs {needs}, and the installed torch is {have}."
        fix: >-
          Install the ROCm build of the torch that it needs, or its release for this torch. Take torch and its compiled
          extensions from one ROCm index or one build: PyPI's are CUDA builds.
        command: ""
        example: "torchaudio 2.7.0 has requirement torch==2.7.0, but you have torch 2.6.0+rocm6.2."
      - missing: declaration
        when: {file: '_hip\.(?:hip|cpp|cuh|h)$|apex|vision|audio|deepspeed|xformers|flash.att|mmcv|vllm', name: '^(?:hipblas|rocblas)'}
        example: "/ext/csrc/dense_hip.hip:20:5: error: use of undeclared identifier 'rocblas_gemm_flags'"
      - missing: declaration
        when: {scope: '^(?:at|c10|torch)\b'}
        unless: &torchs_own '/aten/|/torch/csrc/|/caffe2/|/c10/'
        example: "/ext/ops.cpp:4:10: error: no member named 'optional' in namespace 'c10'"
      - missing: declaration
        when: {name: '^(?:AT_CHECK|THC|THH)'}
        unless: *torchs_own
        example: "/ext/ops.cpp:4:10: error: 'AT_CHECK' was not declared in this scope"
      - missing: declaration
        when: {file: '_hip\.\w+$|\.hip$', name: '^(?:CU[A-Z]+_|cu[a-z]+[A-Z])'}
        unless: *torchs_own
        cause: This PyTorch's hipify does not know the CUDA name {name}, which the extension uses.
        example: "/ext/csrc/dense_hip.hip:60:7: error: use of undeclared identifier 'CUBLAS_COMPUTE_32F'"
      - behind: [needs-cuda, shared-library-missing, undefined-symbol, extension-binary-missing]
        when: {extension_fit: cuda|other-torch, phase: run}
      - text: DeprecatedTypeProperties
        pattern: 'error: .*c10::ScalarType'
        fix: Take a newer release of the extension, or change .type() to .scalar_type() in that call.
        example: "/ext/ops.cu:9:3: error: cannot convert 'const at::DeprecatedTypeProperties' to 'c10::ScalarType'"
      - missing: header
        when: {name: '^TH[CH]/'}
        example: "/ext/ops.cpp:4:10: fatal error: THH/THH.h: No such file or directory"
      - missing: header
        when: {name: '^(?:ATen|c10|torch/(?:csrc|headeronly))/'}
        unless: /aten/src/
        role: symptom
        example: "/ext/ops.cpp:3:10: fatal error: torch/csrc/stable/ops.h: No such file or directory"
      - missing: symbol
        when: {name: '^(?:[^(<]* )?(?:at|c10|c10d|torch|caffe2)::|^_Z\w{0,4}(?:2at|3c10|5torch|6caffe2)', stage: load}
        unless: '/lib(?:torch_(?:hip|cpu|python)|c10\w*)\.so: '
        example: "ImportError: /env/ext/_C.so: undefined symbol: _ZN3c106detail14torchCheckFailEPKcS2_jS2_"
      - missing: library
        when: {stem: '^(?:c10|torch)_(?:hip|cuda)', stage: load}
        cause: The extension was built for a torch with another GPU back end than the installed one.
        fix: Install torch and the extension from the same ROCm index, or build the extension against your torch.
        example: "OSError: libtorch_cuda.so: cannot open shared object file: No such file or directory"
      - text: Failed to load image Python extension
        role: clue
        explains: [headless-force-cuda, extension-binary-missing]
        cause: This torchvision was built for another torch than the installed one.
        example: "image.py:13: UserWarning: Failed to load image Python extension: libc10_cuda.so"
      - text: "(you have "
        pattern: '^PyTorch (?P<built_for>\S+) with .*\(you have (?P<have>[^)]+)'
        role: notice
        explains: [attention-unsupported-arch, extension-binary-missing]
        cause: The extension was built for torch {built_for}, and this is {have}.
        fix: Install its build for your torch, from where that came from, or uninstall it if the program can do without.
        example: "    PyTorch 2.0.1+cu118 with CUDA 1108 (you have 2.0.1+rocm5.4.2)"
      - text: Failed to import from vllm._
        pattern: 'undefined symbol|cannot open shared'
        role: clue
        explains: [extension-binary-missing, unknown]
        cause: vLLM's compiled part did not load, since it was built for another torch or for CUDA.
        example: "WARNING 01-02 [_custom_ops.py:20] Failed to import from vllm._C with ImportError('_C.so: undefined symbol: f')"
      - text: does not exist
        pattern: "operator torch(?:vision|audio)::"
        example: "RuntimeError: operator torchvision::nms does not exist"
      - text: t load custom C++ ops
        example: "RuntimeError: Couldn't load custom C++ ops. This can happen if your PyTorch and torchvision versions are incompatible"
      - text: were compiled with different
        pattern: 'PyTorch and'
        confidence: certain
        example: "RuntimeError: Detected that PyTorch and torchvision were compiled with different CUDA versions."
      - text: partially initialized module
        pattern: 'torchvision. has no attribute .extension'
        example: "AttributeError: partially initialized module 'torchvision' has no attribute 'extension'"
      - text: No such operator
        pattern: 'Error: No such operator \w+::'
        example: "RuntimeError: No such operator torchvision::nms"
      - text: "Could not load "
        pattern: 'libtorch(?:audio|vision|codec)|this library.*torch'
        cause: The extension's library does not load. It is a CUDA build, as PyPI's is, or was built for another version of PyTorch.
        fix: Install it from where your torch came from, in the release for that torch, or build it against that. torchcodec also needs FFmpeg's libraries.
        role: symptom
        example: "OSError: Could not load this library: /env/torchaudio/lib/libtorchaudio.so"
      - text: unexpected keyword argument
        pattern: 'TypeError: hipify\(\)'
        example: "TypeError: hipify() got an unexpected keyword argument 'header_include_dirs'"
      - text: "Error: "
        pattern: 'ImportError: cannot import name \S+ from .torch[.\x27]|AttributeError: (?:module .torch(?:\.[\w.]+)?.|.torch\._C\.\w+. object) has no attribute|No module named .torch\.(?:_six|[a-z_]+\.\w)'
        unless: 'torch\.distributed|torch\._C\._distributed'
        role: symptom
        cause: A package uses a part of torch that this version does not have.
        fix: Take the release of that package that matches your torch, or the torch that it was written for.
        example: "AttributeError: module 'torch' has no attribute 'float8_e4m3fn'"

  - kind: torch-rocm-version-mismatch
    confidence: likely
    cause: The source was written for another release of ROCm, whose API differs.
    fix: >-
      Take a release of the source that is of this ROCm's time, most often a newer one, and hipify it
      again. Or take the ROCm of the source's time. `hipwright pins` lists such pairs.
    command: hipconfig --version
    cases:
      - when: {age: older|newer, toolchain: ^$}
        confidence: likely
        cause: torch {torch} was made for ROCm {torch_rocm}, and this is ROCm {rocm_version}, whose API differs.
        fix: Use ROCm {torch_rocm}, or releases of torch and its extensions that were made for ROCm {rocm_version}.
        command: ""
      - when: {toolchain: ^$, thing: declaration, name: '(?i)fp[468]|_8F_|_4F_|e[45]m[23]|e8m0|^__(?:shfl\w*|ballot|any|all)_sync$|^__(?:syncwarp|activemask)$'}
        cause: The source uses {name}, which only a newer ROCm declares.
        fix: Take a newer ROCm, or a revision of the source that guards this use.
      - when: {toolchain: ^$, nearby: 'cupy|vllm|flash.att|xformers|bitsandbytes|apex|deepspeed|aiter|sglang|llama|onnx|site-packages'}
        fix: Take a release of this package that was made for your ROCm, most often a newer one, or the ROCm that this one lists.
    forms:
      - text: they are set to NOTFOUND
        after: _HIP_HCC_LIBRARIES
        cause: The source looks for HIP's library under a name that this ROCm does not use.
        example: |
          CMake Error: The following variables are used in this project, but they are set to NOTFOUND.
          PYTORCH_HIP_HCC_LIBRARIES
      - text: never produces a constant expression
        pattern: "composable_kernel|/ck/|/ck_tile/|[Ww]arp"
        cause: warpSize is no longer a constant in ROCm 7, and this source needs it to be one.
        example: "/src/include/ck/utility/get_id.hpp:10:39: error: constexpr function never produces a constant expression"
      - text: "error: "
        pattern: "error: .*(?:constant expression|constexpr|variable length array)"
        after: "\\b(?:warpSize|C10_WARP_SIZE|__hip_builtin_warpSize)"
        cause: warpSize is no longer a constant in ROCm 7, and this source needs it to be one.
        example: |
          a.hip:7:15: error: constexpr variable 'lanes' must be initialized by a constant expression
              7 | constexpr int lanes = warpSize;
      - behind: [rocm-package-missing]
        when: {thing: cmake-package, component: '^(?:roc|hip)rand$', torch: '^1\.(?:\d|1[01])\.', rocm_version: '^(?:5\.[1-9]|[6-9]|\d\d)'}
        cause: PyTorch {torch} looks for {component} where it was before ROCm 5.1.
        cause_needs: {installed: "yes"}
        fix: Correct that path in cmake/public/LoadHIP.cmake, or have CMake search ROCm's prefix too. Other parts of this source may not fit ROCm {rocm_version} either.
        command: export CMAKE_PREFIX_PATH="${ROCM_PATH:-/opt/rocm}${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}"
        cases: []
        confirmed_by: {installed: "yes"}
      - behind: [rocm-runtime-lib-missing]
        when: {stem: '^(?:hip_hcc|hc_am|mcwamp)', other_version: ^$}
        cause: The code was built for a ROCm from before release 4, and later ones have no {name}.
        fix: Install a build that was made for this machine's ROCm, or the ROCm that this one was built for.
        command: ""
        cases: []
      - behind: [rocm-runtime-lib-missing]
        when: {other_version: .}
        confidence: certain
        cause: The code was built for a ROCm that has {name}, and this machine's has {other_version}.
        fix: Install a build that was made for this machine's ROCm, or that other ROCm beside it. A link under the other name is not safe.
        command: ""
        cases: []
      - text: __HIP_PLATFORM_
        pattern: "error: .*Must define exactly one of"
        cause: ROCm 6 dropped the macro __HIP_PLATFORM_HCC__, and this build defines no platform that HIP knows.
        fix: Define the platform, or use an older ROCm.
        command: export CXXFLAGS="$CXXFLAGS -D__HIP_PLATFORM_AMD__"
        cases: []
        example: "hip_runtime.h:66:2: error: #error (\"Must define exactly one of __HIP_PLATFORM_AMD__ or __HIP_PLATFORM_NVIDIA__\");"
      - text: .info/version-dev
        after: "^.{0,200}(?:cannot be read|No such file|failed to open)"
        example: 'file STRINGS file "/opt/rocm/.info/version-dev" cannot be read.'
      - text: configuration file for package
        pattern: '(?i)Could not find a configuration file for package "(?:hip|roc|miopen|rccl|amd)'
        unless_nearby: 'requested version "1\.0"'
        role: notice
        cause: CMake found ROCm, but not in a version that the source accepts.
        confidence: certain
        example: 'Could not find a configuration file for package "hip" that is compatible'
      - text: not found (required by
        pattern: "version .(?:hip_|ROCR_|amd_comgr)"
        cause: The ROCm libraries that were loaded are older than the ones that the code was linked against.
        confidence: certain
        example: "ImportError: /opt/rocm/lib/libamdhip64.so.6: version `hip_6.2' not found (required by libtorch_hip.so)"
      - text: The mask must be a 64-bit
        unless: 'static_assert\('
        cause: This ROCm's warp functions take a 64-bit mask, and the source gives them 32 bits.
        fix: Take a newer release of the source, or an older ROCm.
        confidence: certain
        example: "amd_warp_sync_functions.h:90:3: error: static assertion failed: The mask must be a 64-bit integer."
      - text: At least ROCM
        cause: The source needs a newer ROCm.
        confidence: certain
        example: "At least ROCM/HIP V6.1 is required"
      - text: was built using hcc
        cause: HIP and the compiler are from different releases of ROCm.
        fix: Install both from one release.
        confidence: certain
        example: "HIP (/opt/rocm/hip) was built using hcc 2.7, but you are using /opt/rocm/hcc/hcc with version 3.0 from hipcc."
      - missing: declaration
        when: {name: '^(?:hip[A-Za-z_]|HIP[A-Z_]|roc[a-z]+_|ROC[A-Z]+_|miopen|nccl|gcnArch|memoryType|amdsmi_|rsmi_|hsa_|__(?:AMDGCN|shfl|ballot|hip_|syncwarp|activemask|h[a-z]{2,4}2?$|half|float2|bfloat|ocml_))'}
        role: symptom
        cause: The source was written for another release of ROCm, since this one does not declare {name}.
        example: "Blas.cpp:80:3: error: 'hipblasDatatype_t' was not declared in this scope"
      # HIP's compiler finds HIP's headers unasked, and so does one of those headers.
      - behind: [rocm-package-missing, rocm-header-path]
        unless: 'hip/hip_(?:runtime|runtime_api|version)\.h\W+(?:file not|No such)'
        when: {name: ^hip/, nearby: 'when compiling for|/include/hip/\S+ fatal error|hip/hcc_detail/', installed: '^$|no'}
        cause: The source needs another release of ROCm, since this one has HIP's headers but not {name}.
        cases: []
      - text: "error: "
        role: symptom
        pattern: '\d\)?: error: .*\b(?:hip(?:[A-Z_]|blas|sparse|solver|fft|rand|rtc|cub)|HIP[A-Z]*_[A-Za-z]|roc(?:blas|sparse|solver|fft|rand|prim|tracer|wmma)|miopen[A-Z]|nccl[A-Z]|aotriton::|thrust::|__(?:hip_|shfl|ballot|syncwarp|h(?:add|mul|max|min|abs)|half|float2|bfloat))|in namespace .(?:thrust|aotriton)'
        unless: '#error|macro'
        example: "a.hip:9:12: error: redefinition of '__hmax'"
      - missing: symbol
        when: {name: &rocms '^(?:hip|hsa_|roc|nccl|rsmi_|amd|miopen|(?:[^(<]* )?(?:ck|aotriton)::)', stage: load}
        cause: The ROCm libraries that were loaded lack {name}, so they are not the ones that the code was linked against.
        fix: Load one ROCm only, the one that torch was built with. Look for another on this path.
        command: printenv LD_LIBRARY_PATH
        cases: []
        example: "ImportError: /env/torch/lib/libtorch_hip.so: undefined symbol: hipGetDevicePropertiesR0600"
      - missing: symbol
        when: {name: *rocms}
        role: symptom
        confidence: guess
        cause: The source is for another release of ROCm, which has {name}. Or else the library that has it is not linked.
        example: "ld.lld: error: undefined symbol: hipblasGemmEx_v2"
      - missing: declaration
        when: {file: &rocms_thrust '(?:rocm[\w.-]*|_rocm_sdk_\w+)/(?:\S*/)?include/thrust/', name: ^cuda}
        cause: The source was written for another release of rocThrust, and leads this one onto its CUDA path.
        example: "/opt/rocm/include/thrust/system/cuda/detail/par.h:40:3: error: unknown type name 'cudaStream_t'"
      - missing: header
        when: {file: *rocms_thrust}
        cause: The source is older than this rocThrust, which takes its CUDA path when a host compiler reads it.
        fix: Take a newer release of the source, or compile that file with hipcc.
        cases:
          - when: {nearby: cupy}
            fix: Take a CuPy that has its pull request 9022, which fixes this for ROCm 6.3 and later.
            command: ""
        example: "/opt/rocm/include/thrust/version.h:34:10: fatal error: cuda/version: No such file or directory"
      - text: "error: "
        role: symptom
        pattern: '^\S*(?:rocm[\w.-]*|/usr|_rocm_sdk_\w+)/(?:\S*/)?include/(?:hip|roc|hsa|miopen|rccl|thrust)\w*/\S+:\d+: error: '
        unless: '_Float16|Werror'
        example: "/opt/rocm/include/rocprim/device/scan.hpp:90:7: error: invalid operands to binary expression"
      - text: "error: "
        role: symptom
        pattern: ':\d+: error: (?:no match|call|redefinition|conflicting|ambiguous|too (?:few|many)|use of overloaded|cannot convert|typedef|reference to)'
        after: 'include/(?:hip|roc|hsa|miopen|rccl|thrust)\w*/\S+:\d+: note: '
        example: |
          a.hip:9:12: error: redefinition of 'atomicMax'
          /opt/rocm/include/hip/amd_detail/amd_hip_atomic.h:400:7: note: previous definition is here

  - kind: llvm-mismatch
    confidence: likely
    cause: Two versions or copies of LLVM met in one build or process.
    fix: Take clang, lld, comgr and the device libraries from one ROCm, and keep the system's LLVM off the paths.
    command: which -a clang ld.lld; printenv LD_LIBRARY_PATH
    forms:
      - text: registered more than once
        example: ": CommandLine Error: Option 'help-list' registered more than once!"
      - text: inconsistency in registered CommandLine
        example: "LLVM ERROR: inconsistency in registered CommandLine options"
      - text: "Producer: "
        pattern: 'Producer: .LLVM.*Reader: '
        example: "ld.lld: error: Invalid record (Producer: 'LLVM19.0.0git' Reader: 'LLVM 17.0.6')"
      - text: incompatible ABI version
        pattern: 'lld: error'
        example: "lld: error: incompatible ABI version: /tmp/kernel.o"
      - missing: symbol
        when: {name: '@LLVM_|^llvm::'}
        example: "clang: symbol lookup error: libclang-cpp.so: undefined symbol: _ZN4llvm2cl3optE, version LLVM_17"

  - kind: compiler-crash
    role: symptom
    confidence: likely
    cause: A bug in this release of the compiler, which crashed on this source.
    fix: >-
      Use another release of that compiler, which for GPU code means another ROCm. If the crash moves to another
      file from run to run, test the machine's memory.
    forms:
      - text: error in backend
        example: "fatal error: error in backend: Cannot select: 0x55d0: i32 = bitcast"
      - text: LLVM ERROR
        example: "LLVM ERROR: Broken function found, compilation aborted!"
      - text: internal compiler error
        example: "a.cpp:40:1: internal compiler error: in expand_expr_real_1, at expr.cc:10586"
      - text: unable to execute command
        pattern: "Segmentation fault|Aborted|Illegal instruction|Bus error|Trace"
        example: "clang: error: unable to execute command: Segmentation fault (core dumped)"
      - text: PLEASE submit a bug report
        example: "PLEASE submit a bug report and include the crash backtrace."
      - text: command failed
        pattern: "command failed (?:due to signal|with exit code (?:70|134|139))"
        unless_nearby: "command: (?:Killed|Interrupt)|IO failure on output|LLVM ERROR: out of memory|bad_alloc"
        example: "clang: error: clang frontend command failed with exit code 139 (use -v to see invocation)"
      - text: "Stack dump:"
        after: "Program arguments: "
        unless_nearby: "IO failure on output|LLVM ERROR: out of memory|bad_alloc"
        example: |
          Stack dump:
          0. Program arguments: /opt/rocm/hcc/bin/opt -O3 kernel.bc
      - text: ran out of registers during register allocation
        example: "error: ran out of registers during register allocation"
      - text: "Segmentation fault signal terminated"
        example: "c++: fatal error: Segmentation fault signal terminated program cc1plus"
      - text: terminated with signal 11
        example: "collect2: fatal error: ld terminated with signal 11 [Segmentation fault]"

  - kind: relocation-overflow
    confidence: likely
    cause: The library, with its GPU code, is too large for 32-bit relocations.
    fix: >-
      Build for fewer targets. From ROCm 6.2 on, --offload-compress shrinks the code too, but then every program
      that loads it needs AMD_COMGR_CACHE=0: the cache of comgr 7.0 can hand it another library's kernels.
    command: export PYTORCH_ROCM_ARCH={gfx}
    values: {gfx: gfxNNN}
    cases:
      - when: {toolchain: .}
        fix: Build one wheel for each target, without --fat.
        command: ""
    forms:
      - text: relocation truncated to fit
        example: "crti.o:(.init+0x7): relocation truncated to fit: R_X86_64_REX_GOTPCRELX against undefined symbol"
      - text: relocation overflow
        example: "a.o:(.text+0x1f): additional relocation overflows omitted from the output"
      - text: failed to convert GOTPCREL
        example: "ld: failed to convert GOTPCREL relocation; relink with --no-relax"
      - text: out of range
        pattern: "relocation R_\\w+ .*out of range"
        example: "ld.lld: error: a.o:(.text+0x9): relocation R_X86_64_PC32 out of range: 2200000000 is not in [-2147483648, 2147483647]"
      - text: PC-relative offset overflow
        example: "libtorch_hip.so: PC-relative offset overflow in PLT entry for `f'"
      - text: Stub is too far away
        fix: Build for fewer targets, or link with another linker than gold.
        command: ""
        example: "ld: error: Stub is too far away, try a smaller value for '--stub-group-size'."

  - kind: conda-libtinfo
    confidence: likely
    cause: A libtinfo without symbol versions, most often conda's, hides the system's one that ROCm needs.
    fix: Build outside conda, or install conda-forge's ncurses, which has the versions.
    command: conda install -c conda-forge ncurses
    fix_needs: {python: conda}
    otherwise:
      - fix: Take the directory of that other libtinfo off the library paths. This lists the copies.
        command: ldconfig -p | grep libtinfo; printenv LD_LIBRARY_PATH LIBRARY_PATH
    forms:
      - missing: symbol
        when: {name: _TINFO_}
        example: "ld: libamd_comgr.so: undefined reference to `tigetnum@NCURSES6_TINFO_5.0.19991023'"
      - text: _TINFO_
        pattern: not found
        example: "ImportError: /env/lib/libtinfo.so.6: version `NCURSES6_TINFO_5.0.19991023' not found"

  - kind: headless-force-cuda
    confidence: likely
    cause: With no GPU in sight, the extension's setup.py did not build as it does for ROCm.
    fix: Force the GPU build and name the target, in a clean tree.
    command: export FORCE_CUDA=1 PYTORCH_ROCM_ARCH={gfx}
    fix_needs: {phase: build}
    values: {gfx: gfxNNN}
    otherwise:
      - when: {phase: run}
        cause: The installed extension was built without its GPU kernels.
        fix: Install its ROCm build, from where torch came from. Or build it again in a clean tree, with FORCE_CUDA=1 and PYTORCH_ROCM_ARCH set.
        command: python -m pip list | grep -i torch
    forms:
      - text: multiple definition of
        after: "vision::|_hip\\.(?:cpp|o)"
        example: "ld: ops_hip.o: multiple definition of `ops::version()'; ops.o: first defined here"
      - text: duplicate symbol
        after: "vision::|_hip\\.(?:cpp|o)"
        example: "ld.lld: error: duplicate symbol: vision::cuda_version()"
      - text: Could not run
        pattern: "'torchvision::\\w+' with arguments from the '(?:CUDA|HIP)' backend"
        example: "NotImplementedError: Could not run 'torchvision::nms' with arguments from the 'CUDA' backend."
      - text: ot compiled with GPU support
        example: "RuntimeError: Not compiled with GPU support"
      - text: implementation for device cuda
        pattern: 'not found'
        example: "RuntimeError: nms_impl: implementation for device cuda:0 not found."

  - kind: system-package-missing
    role: symptom
    confidence: likely
    cause: The build needs {name}, which is not installed or not on its search path.
    confirmed_by: {installed: "no"}
    fix: Install the development package that has it.
    cases:
      - when: {system: fedora|arch|windows}
        command: ""
      - when: {package: .}
        command: sudo apt install {package}
      - when: {toolchain: rootfs|container|unknown}
        fix: Add the development package that has it to `system_packages` in the pin.
    forms:
      - missing: header
        when: {package: .}
        example: "a.c:1:10: fatal error: 'numa.h' file not found"
      - missing: header
        when: {stem: '^(?:mkl|numpy|google)$'}
        command: apt-file search include/{name}
        example: "a.c:1:10: fatal error: 'mkl.h' file not found"
      - missing: library
        when: {stage: link}
        cause: The linker does not find the library {name}.
        fix: If this finds a package, install it. If not, the library is one of the build's own, which configure has left out.
        command: apt-file search lib{stem}.so
        example: "/usr/bin/ld: cannot find -lnuma: No such file or directory"
      - missing: cmake-package
        example: "Could NOT find OpenMP_CXX (missing: OpenMP_CXX_FLAGS)"
      - text: '"VERSION_LESS" "3"'
        before: Dependencies\.cmake
        values: {name: Python.h}
        command: sudo apt install python3-dev
        example: |
          CMake Error at cmake/Dependencies.cmake:1000 (if):
            if given arguments:

              "VERSION_LESS" "3"
      - text: Can't locate
        pattern: 'locate (?P<name>[\w/]+\.pm) in @INC'
        command: apt-file search {name}
        example: "Can't locate File/Which.pm in @INC (you may need to install the File::Which module)"
      - text: required package
        pattern: '^(?:A required package was|The following required packages were) not found'
        values: {name: a package that pkg-config knows}
        example: A required package was not found
      - text: they are set to NOTFOUND
        after: 'CMake files: (?P<name>\w+)'
        example: |
          CMake Error: The following variables are used in this project, but they are set to NOTFOUND.
          Please set them or make sure they are set and tested correctly in the CMake files:
          NUMA_LIBRARY

  - kind: wrong-compiler
    confidence: likely
    cause: HIP flags were given to a compiler that is not ROCm's clang.
    fix: Compile with hipcc, in an empty build directory.
    command: export CXX=hipcc
    forms:
      - text: "error: "
        pattern: "error: (?:unrecognized command.line option .-+(?:offload-|amdgpu-target|hip-link|fno-gpu-rdc|fgpu-rdc|cuda-gpu-arch)|language hip not recognized)"
        example: "g++: error: unrecognized command-line option '--offload-arch=gfx906'"
      - text: "error: "
        pattern: '/include/hip/\S+ error: ._Float16. (?:does not name|was not declared)|error: .__builtin_amdgcn_\w+. was not declared'
        cause: GPU code was given to GCC, which cannot compile it.
        fix: Keep it in a .hip or .cu file, or compile with hipcc.
        example: "/opt/rocm/include/hip/amd_detail/decls.h:70:9: error: '_Float16' does not name a type"
      - text: hipcc wrapper
        pattern: 'not supported|CMAKE_HIP_COMPILER is set to'
        cause: CMake's HIP language needs clang itself, and was given hipcc.
        fix: Name ROCm's clang, in an empty build directory.
        command: export HIPCXX="$(hipconfig --hipclangpath)/clang++"
        example: "CMAKE_HIP_COMPILER is set to the hipcc wrapper:"

  - kind: compiler-flag-unsupported
    role: symptom
    confidence: likely
    cause: This compiler does not take the flag {flag}.
    fix: Take the flag out of CFLAGS, CXXFLAGS or the build files, as a newer revision may have done, or use the compiler that the source was written for.
    command: printenv CFLAGS CXXFLAGS HIPCC_COMPILE_FLAGS_APPEND
    forms:
      - text: "error: "
        pattern: 'error: (?:unknown argument|unsupported option|unrecognized (?:command.line )?option):? .-+(?P<flag>[\w=+.,-]+)'
        example: "clang++: error: unknown argument: '-fno-canonical-system-headers'"
      - text: cannot be specified on this target
        pattern: 'option .(?P<flag>[\w=-]+)'
        example: "error: option 'cf-protection=return' cannot be specified on this target"
      - text: Unknown command line argument
        pattern: 'argument .-+(?P<flag>[\w=-]+)'
        unless_nearby: '/dev/null'
        example: "clang (LLVM option parsing): Unknown command line argument '-amdgpu-early-inline-all=true'."
      - text: no such file or directory
        pattern: 'clang\S*: error: no such file or directory: .(?P<flag>/(?:D\w+|O\w+|MD|EHsc|W\d|bigobj|\w+:[\w+-]+)).$'
        cause: clang was given {flag}, a flag for Microsoft's compiler, and takes it for a file.
        fix: Use clang-cl for HIP as for C++, or keep those flags from clang++.
        command: ""
        example: "clang++: error: no such file or directory: '/DWIN32'"

  - kind: compiler-broken
    role: symptom
    confidence: certain
    cause: The compiler fails on CMake's test program.
    fix: Its output, below this line, says why. Most often ROCm's clang lacks the C++ files of the newest GCC, or the device libraries.
    forms:
      - text: is not able to compile a simple test
        example: is not able to compile a simple test program.
      - text: CMake Error at
        pattern: 'CMakeTest(?:HIP|CXX|C)Compiler\.cmake'
        example: "CMake Error at /usr/share/cmake/Modules/CMakeTestHIPCompiler.cmake:73 (message):"

  - kind: half-operators-disabled
    confidence: likely
    cause: PyTorch builds extensions without HIP's operators and conversions for half, and this source uses them.
    fix: Undefine the two macros.
    command: export HIPCC_COMPILE_FLAGS_APPEND="$HIPCC_COMPILE_FLAGS_APPEND -U__HIP_NO_HALF_OPERATORS__ -U__HIP_NO_HALF_CONVERSIONS__"
    forms:
      - text: "error: "
        pattern: 'error: (?:invalid operands to binary expression|no viable overloaded|no matching conversion for|cannot convert|no viable conversion from .(?:const )?(?:float|double|int)).*\b__half2?\b'
        unless: bfloat16
        example: "a.hip:9:14: error: invalid operands to binary expression ('__half' and '__half')"

  - kind: hip-platform-nvidia
    confidence: likely
    cause: hipcc took this machine for an NVIDIA one and called nvcc.
    fix: Name the platform.
    command: export HIP_PLATFORM=amd
    cause_needs: {$HIP_PLATFORM: '^(?:|nvidia|nvcc)$'}
    forms:
      - text: nvcc fatal
        pattern: "Unknown option '-+(?:offload|amdgpu|fno-gpu|fPIC)|gfx\\d"
        example: "nvcc fatal   : Unknown option '--offload-arch=gfx906'"
      - text: "bin/nvcc: "
        pattern: '^sh: '
        before: hipcc|hipconfig
        example: |
          hipcc -c a.cpp
          sh: 1: /usr/local/cuda/bin/nvcc: not found
      - missing: header
        when: {file: '/(?:nvidia|nvcc)_detail/'}
        example: "/opt/rocm/include/hip/nvidia_detail/api.h:26:10: fatal error: cuda_runtime_api.h: No such file or directory"

  - kind: kernel-too-large
    confidence: certain
    cause: A kernel needs more of a fixed resource than {gfx} has.
    fix: Drop that target, or leave out the kernel or give it smaller tiles.
    values: {gfx: the target}
    forms:
      - text: exceeds limit
        pattern: "error: .*(?:local memory|stack (?:frame )?size|scalar registers).* exceeds limit"
        example: "error: local memory (81920) exceeds limit (65536) in 'kernel'"
      - text: "out of resource: "
        pattern: 'Hardware limit'
        fix: Give the Triton kernel smaller blocks or fewer stages.
        example: "triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 98304, Hardware limit: 65536."
      - text: too many resources requested for launch
        example: "RuntimeError: HIP error: too many resources requested for launch"

  - kind: cxx-abi-mismatch
    role: symptom
    confidence: likely
    cause: Parts of the build disagree on libstdc++'s string ABI.
    fix: Compile everything with the _GLIBCXX_USE_CXX11_ABI that this prints.
    command: python -c 'import torch; print(int(torch.compiled_with_cxx11_abi()))'
    forms:
      - missing: symbol
        when: {name: '^(?:c10|at|torch)::.*(?:__cxx11|std::string const)'}
        example: "ld: a.o: undefined reference to `c10::Error::Error(c10::SourceLocation, std::string const&)'"
      - missing: symbol
        when: {name: ios_base_library_init}
        role: cause
        cause: Code that was compiled with the headers of GCC 13 or later is linked with an older libstdc++.
        fix: Use one GCC for the host code, for clang's headers and for the link.
        command: ls /usr/lib/gcc/*
        example: "ld: libtorch_hip.so: undefined reference to `std::ios_base_library_init()'"
