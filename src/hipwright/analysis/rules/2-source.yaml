# The source tree, and the tools that configure it.
format: 1
rules:
  - kind: submodule-stale
    confidence: likely
    cause: A submodule's pinned commit is not in the repository that it is fetched from.
    fix: Point the submodules at the addresses in .gitmodules again, or take a newer revision.
    command: git submodule sync --recursive && git submodule update --init --recursive --force
    cases:
      - when: {toolchain: .}
        fix: Under `source.submodules` in the pin, give that submodule the `url` of a repository that has the commit.
        command: ""
    forms:
      - text: not our ref
        example: "fatal: remote error: upload-pack: not our ref 0123456789abcdef"
      - text: but it did not contain
        pattern: "submodule path '(?P<path>[^']+)'"
        cause: The pinned commit of {path} is not in the repository that it is fetched from.
        example: "fatal: Fetched in submodule path 'third_party/eigen', but it did not contain 0123abc."
      - text: in submodule path
        pattern: "(?:Unable to (?:checkout|find current)|Failed to recurse).* path '(?P<path>[^']+)'"
        cause: The pinned commit of {path} could not be checked out.
        example: "Unable to checkout '0123abc' in submodule path 'third_party/sleef'"
      - text: unadvertised object
        example: "error: Server does not allow request for unadvertised object 0123abc"
      - text: reference is not a tree
        example: "fatal: reference is not a tree: 0123abc"
      - text: into submodule path
        pattern: "into submodule path '(?P<path>[^']+)' failed"
        role: symptom
        cause: The submodule {path} could not be cloned from its address.
        example: "fatal: clone of 'https://example.org/a' into submodule path 'third_party/a' failed"
      - text: No url found for submodule
        example: "fatal: No url found for submodule path 'third_party/nervanagpu' in .gitmodules"
      - text: "error: "
        pattern: '/(?:torch/csrc|aten/src|caffe2)/\S+ error: .*(?:no member named|has no member|is not a member of|no type named).*\b(?:libkineto|fbgemm|ideep|dnnl|gloo|onnx_torch|tensorpipe)\b|/(?:torch/csrc|aten/src|caffe2)/\S+ error: .*\b(?:libkineto|fbgemm|ideep|gloo)::.* has no member'
        unless: site-packages|dist-packages
        role: symptom
        cause: A library under third_party is not at the commit that this source pins.
        example: "/src/torch/csrc/profiler/shim.cpp:9:5: error: no member named 'flush' in 'libkineto::CpuTraceBuffer'"

  - kind: hipify-not-run
    confidence: likely
    cause: The tree was not hipified, so {path} was never generated.
    fix: Run hipify in the root of the tree, then build again.
    command: python tools/amd_build/build_amd.py
    cases:
      - when: {toolchain: .}
        cause: Hipify ran, and did not make or translate {path}.
        fix: Add the file to the lists in tools/amd_build/build_amd.py, with a patch in the pin's `extra_patches`.
        command: ""
    forms:
      - text: add_subdirectory given source
        pattern: '"(?P<path>(?:[^"]*/)?(?:THH\w*|hip))"'
        example: 'add_subdirectory given source "hip" which is not an existing directory.'
      - text: "CMake Error: File "
        after: "^CMake Error: File (?P<path>\\S*/hip/\\S+) does not exist"
        example: "CMake Error: File /src/aten/src/ATen/hip/HIPConfig.h.in does not exist."
      - text: Cannot find source file
        after: "^Cannot find source file: (?P<path>\\S*(?:/hip/\\S+|\\.hip))"
        example: |
          Cannot find source file:

            /src/aten/src/ATen/native/hip/Blas.cpp
      - text: cmake_macros.h.in
        pattern: '(?P<path>\S*hip_cmake_macros\.h\.in)'
        after: does not exist
        example: |
          CMake Error: File
            /src/c10/hip/impl/hip_cmake_macros.h.in
          does not exist.
      - missing: header
        when: {name: '^(?P<path>(?:ATen|c10|caffe2)/(?:\w+/)*hip/.+)'}
        unless: site-packages|dist-packages
        example: "/src/a.cpp:2:10: fatal error: c10/hip/HIPStream.h: No such file or directory"
      - missing: header
        when:
          file: &in_torch '(?P<path>.*(?:aten|caffe2|c10|torch/csrc)/.+)'
          name: '^(?:cuda_runtime(?:_api)?|cuda|cuda_fp16|cublas_v2|cusparse|curand\w*)\.h'
        unless: site-packages|dist-packages
        cause: "{path} still includes CUDA's headers, so the tree was not hipified."
        example: "/src/c10/cuda/CUDAStream.h:3:10: fatal error: 'cuda_runtime_api.h' file not found"
      - missing: declaration
        when: {file: *in_torch, name: '^cuda(?:Stream_t|Error_t|Success|Event_t)'}
        unless: site-packages|dist-packages|/thrust/
        cause: "{path} still uses CUDA's names, so it was not hipified."
        example: "/src/c10/cuda/CUDAStream.h:60:3: error: unknown type name 'cudaStream_t'"
      # Hipify knows these headers, so a build that has HIP's compiler has hit a file that it skipped.
      - behind: [needs-cuda]
        when: {toolchain: ^$, name: '^(?:cuda|cuda_runtime(?:_api)?|cuda_fp16|cublas_v2)\.h$', nearby: '\.hip:\d|when compiling for gfx'}
        cause: The package is built for HIP, and hipify skipped a file that leads to CUDA's {name}. The lines with "included from" name it.
        check:
          command: python -c 'import torch; print(torch.__version__)'
          shows: The command prints the version of torch, which brings hipify.
          outcomes:
            - sign: it is before 2.0
              needs: {torch: '^1\.'}
              fix: Take a newer torch, whose hipify translates more of an extension's headers.
            - sign: it is 2.0 or later
              needs: {torch: '^[2-9]'}
              fix: Add that file's directory to the extension's include_dirs, and build from a path without links.

  - kind: submodule-missing
    confidence: likely
    cause: The submodule {path} is empty.
    fix: Fetch the submodules. A source archive from GitHub has none, so start from a clone.
    command: git submodule sync --recursive && git submodule update --init --recursive --force
    values: {path: that the build needs}
    cases:
      - when: {toolchain: .}
        fix: Take its `skip` out of `source.submodules` in the pin, or turn off the feature that needs it.
        command: ""
    forms:
      - text: Could not find
        pattern: "^Could not find (?:any of .* in )?(?P<path>\\S*third_party/[^/\\s]+)"
        example: "Could not find any of CMakeLists.txt, Makefile, setup.py in /src/third_party/gloo"
      - text: git submodule update
        pattern: "(?i)did you (?:run|forget)|please run|forg[eo]t|try running|Error"
        example: "Did you run 'git submodule update --init --recursive'?"
      - text: does not contain a CMakeLists.txt
        before: "(?P<path>\\S*(?:third_party|third-party|3rdparty|extern\\w*|submodules|deps)/\\S+) does not contain"
        example: |
          The source directory

            /src/third_party/fmt

          does not contain a CMakeLists.txt file.
      - text: add_subdirectory given source
        after: '^add_subdirectory given source "(?P<path>[^"]*third_party/[^"]*)"'
        example: 'add_subdirectory given source "/src/third_party/kineto/libkineto" which is not'
      - text: does not appear to contain CMakeLists.txt
        pattern: '"(?P<path>[^"]*(?:third.party|3rdparty|extern\w*)/[^"]*)"'
        example: 'CMake Error: The source directory "/src/third_party/sleef" does not appear to contain CMakeLists.txt.'
      - text: No such file or directory
        pattern: '(?:Error|can.t open file).*?(?P<path>[\w./-]*(?:third_party|3rdparty|csrc/composable_kernel)/[\w./-]+)'
        role: symptom
        cause: There is no {path}, so a submodule is empty or at another commit.
        example: "FileNotFoundError: [Errno 2] No such file or directory: 'third_party/mslk/setup.py'"
      - text: Cannot find source file
        after: '^Cannot find source file: (?P<path>\S*third_party/\S+)'
        cause: There is no {path}, so a submodule is empty or at another commit.
        example: |
          Cannot find source file:

            /src/third_party/miniz/miniz.c
      - missing: header
        when: {name: '^(?P<path>ck|ck_tile|cutlass|fbgemm|kineto|cpuinfo|pthreadpool|gloo)[/.]'}
        role: symptom
        confidence: guess
        cause: The submodule {path} is empty, or at another commit than the source pins.
        fix: This marks an empty submodule with a minus, and one at another commit with a plus. Update any that it marks.
        command: git submodule status --recursive
        example: "/ext/a.hpp:4:10: fatal error: 'ck_tile/core.hpp' file not found"

  - kind: cmake4-policy
    confidence: certain
    cause: CMake 4 no longer runs projects that ask for a version before 3.5.
    fix: Raise the policy version, or install cmake<4.
    command: export CMAKE_POLICY_VERSION_MINIMUM=3.5
    forms:
      - text: has been removed from CMake
        example: "Compatibility with CMake < 3.5 has been removed from CMake."
      - text: may not be set to OLD behavior
        cause: This CMake no longer has the old behaviour that the project asks for.
        fix: Install an older CMake.
        command: python -m pip install 'cmake<4'
        example: "Policy CMP0025 may not be set to OLD behavior because this version of CMake"

  - kind: tool-too-old
    confidence: certain
    cause: The project needs {tool} {version} or later.
    fix: Install a newer one, and delete the build directory.
    forms:
      - text: or higher is required
        pattern: "CMake (?P<version>\\d+(?:\\.\\d+)*)\\S* or higher"
        values: {tool: CMake}
        command: python -m pip install cmake\>={version}
        example: "CMake 3.27 or higher is required.  You are running version 3.22.1"
      - text: no cmake or cmake3 with version
        pattern: ">= (?P<version>[\\d.]+)"
        values: {tool: CMake}
        command: python -m pip install cmake\>={version}
        example: "RuntimeError: no cmake or cmake3 with version >= 3.18.0 found"
      - text: or newer is required to compile
        pattern: "(?P<tool>GCC)-(?P<version>[\\d.]+)"
        example: "GCC-9.3 or newer is required to compile PyTorch, but found 7.5.0"
      - text: with a too old version of
        pattern: "We need (?P<tool>\\w+) (?P<version>[\\d.]+)"
        example: "a.h:9:2: error: #error \"You're trying to build PyTorch with a too old version of GCC. We need GCC 9 or later.\""
      - text: requires a different Python
        pattern: 'not in .>=(?P<version>[\d.]+)'
        values: {tool: Python}
        example: "ERROR: Package 'torch' requires a different Python: 3.8.10 not in '>=3.10'"
      - text: or later is required
        pattern: '(?P<tool>Python|CMake|GCC) (?P<version>[\d.]+) or later'
        example: "Python 3.10 or later is required. You are using Python 3.8.10."
      - text: You are using Python
        pattern: 'Python >= ?(?P<version>[\d.]+) is required'
        values: {tool: Python}
        example: "You are using Python 3.7.9. Python >=3.9.0 is required."
      - text: or later compatible compiler is required
        pattern: '#?error.*(?P<version>C\+\+\d+) or later'
        cause: The headers need {version}, and the compiler was given an older standard.
        fix: Raise the -std flag in the project's build files, or use a newer compiler.
        example: "ATen.h:4:2: error: #error C++17 or later compatible compiler is required to use ATen."
      - text: is incompatible with build file
        pattern: 'ninja_required_version version \((?P<version>[\d.]+)'
        values: {tool: ninja}
        example: "ninja: fatal: ninja version (1.8.2) is incompatible with build file ninja_required_version version (1.10)."
      - text: "error: "
        pattern: 'error: (?:unrecognized command.line option|invalid value).*-std=(?P<version>(?:c|gnu)\+\+\w+)'
        cause: This compiler does not know {version}.
        example: "c++: error: unrecognized command line option '-std=c++20'"
      - text: no such instruction
        pattern: 'Error: no such instruction: .v'
        cause: The assembler is older than the compiler, and lacks instructions that it writes.
        fix: Install newer binutils.
        command: as --version
        confidence: likely
        example: "/tmp/cc1.s:80: Error: no such instruction: `vpdpbusd %zmm1,%zmm2,%zmm3'"

  - kind: stale-build-folder
    confidence: likely
    cause: The build directory was configured for another source directory or generator.
    fix: Delete CMake's cache in the build directory, and configure again.
    command: rm build/CMakeCache.txt
    cases:
      - when: {toolchain: .}
        fix: Delete the trees with `hipwright clean --what trees`. The cache keeps what was compiled.
        command: ""
    forms:
      - text: is different than the directory
        example: "CMake Error: The current CMakeCache.txt directory /b/CMakeCache.txt is different than the directory /a"
      - text: match the generator used previously
        example: "Does not match the generator used previously: Unix Makefiles"
      - text: No rule to make target
        pattern: "target .(?:Makefile|install)'"
        role: symptom
        cause: An earlier configure failed and left its cache, so this build skipped configure.
        example: "gmake: *** No rule to make target 'Makefile'.  Stop."
      - text: "Generator: execution of make failed"
        cause: The build directory was configured with a build tool that is no longer there.
        example: "CMake Error: Generator: execution of make failed. Make command was: /old/bin/ninja"
      - text: loading 'build.ninja'
        role: symptom
        cause: An earlier configure failed and left its cache, so this build skipped configure.
        example: "ninja: error: loading 'build.ninja': No such file or directory"
      - text: does not match the source
        pattern: 'CMake Error'
        example: 'CMake Error: The source "/b/CMakeLists.txt" does not match the source "/a/CMakeLists.txt" used to generate cache.'
      - text: could not load cache
        role: symptom
        cause: An earlier configure failed, so there is nothing to build.
        example: "Error: could not load cache"

  - kind: no-gpu-arch
    confidence: certain
    cause: No GPU target was given, and none could be detected.
    fix: Name your card's target. `rocminfo` prints it.
    command: export PYTORCH_ROCM_ARCH={gfx}
    values: {gfx: gfxNNN}
    forms:
      - text: No GPU arch specified
        example: "No GPU arch specified for ROCm build.  Please use PYTORCH_ROCM_ARCH"
      - text: Failed to find a default HIP architecture
        command: cmake -DCMAKE_HIP_ARCHITECTURES={gfx} build
        example: "Failed to find a default HIP architecture."
      - text: HIP_ARCHITECTURES is empty
        command: cmake -DCMAKE_HIP_ARCHITECTURES={gfx} build
        example: 'CMake Error: HIP_ARCHITECTURES is empty for target "kernels".'
      - text: cannot determine
        pattern: "(?i)error: cannot determine (?:amdgcn|AMDGPU|hip) architecture"
        example: "clang++: error: cannot determine amdgcn architecture: amdgpu-arch: ; consider passing it via '--offload-arch'"
      - text: No valid AMD GPU target
        example: "No valid AMD GPU target was either specified or found."
      - text: "error: "
        pattern: '(?i)error.*gfx000'
        example: "clang: error: invalid target ID 'gfx000'; format is a processor name"
      - text: No AMD GPU detected
        pattern: '(?i)error'
        example: "clang: error: No AMD GPU detected in the system"
      - text: list index out of range
        before: _arch_flags|arch_list
        confidence: likely
        example: |
          arch_list[-1] += '+PTX'
          IndexError: list index out of range

  - kind: find-hip-case
    confidence: likely
    cause: ROCm's CMake files ask for the package hip, while the module is named FindHIP.cmake.
    fix: >-
      Set hip_DIR to the directory that holds hip-config.cmake, or change find_dependency(hip) to
      find_dependency(HIP) in the ROCm libraries' config files.
    command: export hip_DIR="$(dirname "$(find /opt/rocm/ -name hip-config.cmake -print -quit)")"
    cases:
      - when: {toolchain: .}
        fix: "Change find_dependency(hip) to find_dependency(HIP) with a patch that has `applies_to: rocm`, as rocm2-find-hip-module does."
        command: ""
    forms:
      - text: Findhip.cmake
        before: CMakeFindDependencyMacro
        example: |
          CMake Error at /usr/share/cmake/Modules/CMakeFindDependencyMacro.cmake:47 (find_package):
            By not providing "Findhip.cmake" in CMAKE_MODULE_PATH this project has
      - text: Findhip.cmake
        after: find_dependency
        example: |
          By not providing "Findhip.cmake" in CMAKE_MODULE_PATH this project has
          /opt/rocm/rocblas/lib/cmake/rocblas/rocblas-config.cmake:90 (find_dependency)

  - kind: rocm-not-found
    confidence: likely
    cause: The build did not find ROCm.
    check:
      command: find /opt /usr/bin "$(python -c 'import site; print(site.getsitepackages()[0])')" -name hipconfig
      shows: The command looks for hipconfig, which is in ROCm's bin directory.
      outcomes:
        - sign: it finds one
          when: {rocm: amd}
          fix: Set ROCM_PATH and ROCM_HOME to ROCm's prefix, put its bin directory on PATH, and configure any build again in an empty directory.
          command: export ROCM_PATH=/opt/rocm ROCM_HOME=/opt/rocm PATH="/opt/rocm/bin:$PATH"
        - sign: it finds none
          fix: Install ROCm with its development files.
    otherwise:
      - fix: Configure again in an empty build directory, since CMake has kept the earlier answer. This should find FindHIP.cmake.
        command: find "$ROCM_PATH/" -name FindHIP.cmake
    cases:
      - when: {toolchain: rootfs}
        fix: Debian keeps ROCm under /usr, and its CMake files in lib/x86_64-linux-gnu. The pin may need the patch find-hip-in-multiarch, or the toolchain the package hipcc.
        command: ""
      - when: {toolchain: container|unknown}
        fix: Set ROCM_PATH in the `environment` of the pin to where the toolchain has ROCm.
        command: ""
      - &pip_rocm
        when: {rocm: pip}
        fix: ROCm from pip keeps its headers, CMake files and tools in rocm[devel]. Install that from the same index, and point the build at it.
        command: root="$(rocm-sdk path --root)" && export ROCM_PATH="$root" ROCM_HOME="$root" CPATH="$root/include" CMAKE_PREFIX_PATH="$root" PATH="$root/bin:$PATH"
      - when: {rocm: distribution}
        fix: Say where the distribution's ROCm is, and configure again in an empty build directory.
        command: export ROCM_PATH=/usr ROCM_HOME=/usr
    forms:
      - text: 'No "FindHIP.cmake" found'
        role: notice
        cause: CMake did not find FindHIP.cmake, so the build has no ROCm support.
        fix: >-
          Set ROCM_PATH to the prefix whose lib/cmake/hip holds it. Debian keeps it under
          lib/x86_64-linux-gnu: change that path in cmake/public/LoadHIP.cmake.
        command: find /opt/rocm/ /usr/lib -name FindHIP.cmake
        example: |
          CMake Warning at cmake/public/LoadHIP.cmake:73 (find_package):
            No "FindHIP.cmake" found in CMAKE_MODULE_PATH.
      - text: 'with requested version "1.0"'
        before: 'package "HIP"'
        role: notice
        cause: CMake did not find FindHIP.cmake, and took HIP's other CMake file, which refuses the version that torch asks for.
        fix: Add the directory that this finds to CMAKE_MODULE_PATH, and configure again in an empty build directory.
        command: find /opt /usr/lib* -name FindHIP.cmake
        cases: []
        example: |
          Could not find a configuration file for package "HIP" that is compatible
          with requested version "1.0".
      - text: Building without ROCm support
        role: notice
        cause: Configure did not find ROCm and went on without it, so the build has no ROCm support.
        explains: [cpu-only-torch, needs-cuda, rocm-header-path, rocm-package-missing, undefined-symbol]
        example: Building without ROCm support.
      - text: " USE_ROCM "
        pattern: "^-- +USE_ROCM +: (?:OFF|0|False)$"
        role: notice
        cause: Configure ended with ROCm off, so the build has no ROCm support.
        example: "--   USE_ROCM              : OFF"
      - text: environment variable is not set
        pattern: "Error: ROCM_HOME"
        example: "OSError: ROCM_HOME environment variable is not set. Please set it to your ROCm install root."
      - text: Failed to find ROCm root directory
        example: "Failed to find ROCm root directory."
      - text: cannot find HIP runtime
        example: "clang: error: cannot find HIP runtime; provide its path via '--rocm-path'"
      - text: No CMAKE_HIP_COMPILER could be found
        example: "No CMAKE_HIP_COMPILER could be found."
      - text: Failed to auto-detect CUDA root
        fix: Have CuPy build for HIP, and say where ROCm is.
        command: export CUPY_INSTALL_USE_HIP=1 ROCM_HOME=/opt/rocm CUDA_PATH=/opt/rocm
        cases: []
        example: "RuntimeError: Failed to auto-detect CUDA root directory. Please specify `CUDA_PATH`"
      - text: "-- Could NOT find HIP"
        pattern: "HIP[ :]"
        role: notice
        explains: [rocm-package-missing, rocm-header-path, undefined-symbol]
        example: '-- Could NOT find HIP: Found unsuitable version "0.0.0", but required is at least "1.0"'
      - text: ROCM_PATH environment variable is
        pattern: "set to \\S+ but (?:it )?does not exist"
        example: "ROCM_PATH environment variable is set to /opt/rocm-6 but does not exist."
      - text: does not contain the HIP runtime CMake package
        example: "does not contain the HIP runtime CMake package, expected at one of:"
      - text: but the target was not found
        before: '(?:contains:|links to:?(?: target)?) "?(?:hip|roc|hiprtc)::'
        cause: CMake did not load the ROCm package that defines a target which torch links to.
        fix: >-
          If configure says above that it did not find HIP, set ROCM_PATH and configure again in an empty build directory.
          Otherwise this torch's CMake files forget that package: call find_package for it before Torch, or take another release of torch.
        command: ""
        cases: []
        example: |
          CMake Error at Caffe2Targets.cmake:90 (set_target_properties):
            The link interface of target "c10_hip" contains:

              hip::amdhip64

            but the target was not found.
      - text: Unknown CMake command
        pattern: '(?i)"(?:hip_add_|hip_include_)'
        cause: CMake did not load ROCm's FindHIP.cmake, which defines this command.
        fix: Add the directory that this finds to CMAKE_MODULE_PATH. If it is there already, or there is none, the source is for another release of ROCm.
        command: find /opt /usr/lib -name FindHIP.cmake
        cases: []
        example: 'Unknown CMake command "hip_add_library".'
      - text: ROCm linker
        pattern: 'ld\.lld not found'
        cause: Triton does not find ROCm's linker.
        fix: Say where ld.lld is.
        command: export TRITON_HIP_LLD_PATH="$(hipconfig --hipclangpath)/ld.lld"
        cases: []
        example: "Exception: ROCm linker /opt/rocm/llvm/bin/ld.lld not found."
      - text: is not a full path
        before: 'CMAKE_\w+_COMPILER: \S*(?:hipcc|amdclang|rocm\S*clang)\S* is not'
        example: |
          The CMAKE_CXX_COMPILER:

            /opt/rocm/bin/hipcc

          is not a full path to an existing compiler tool.
      - missing: program
        when: {component: ^hipcc$}
        example: "/bin/sh: 1: /opt/rocm/bin/hipcc: not found"
      - missing: cmake-package
        when: {stem: ^hip$}
        example: 'By not providing "FindHIP.cmake" in CMAKE_MODULE_PATH this project has'
      - missing: library
        when: {name: '^(?:hip|roc|hiprtc)::'}
        cause: CMake did not find ROCm, so the names of its targets reached the linker as libraries.
        example: "/usr/bin/ld: cannot find -lhip::host: No such file or directory"
      - missing: library
        when: {name: '^/opt/rocm/lib/libamdhip64\.so$'}
        cause: The build looks for HIP's library in /opt/rocm, and it is not there.
        fix: Set ROCM_PATH to where ROCm is, and configure again. If the path is fixed in a CMake file, link /opt/rocm to it.
        example: "ninja: error: '/opt/rocm/lib/libamdhip64.so', needed by 'ext.so', missing and no known rule to make it"

  - kind: rocm-header-path
    confidence: likely
    cause: The ROCm header {name} is not on the include path.
    fix: Add ROCm's headers to the path. If they are not there, install their package. If only this one is not, the source is for another release of ROCm.
    command: export CPATH="${ROCM_PATH:-/opt/rocm}/include${CPATH:+:$CPATH}"
    cases:
      - *pip_rocm
      - when: {rocm: '^$|distribution', $ROCM_PATH: ^$, toolchain: ^$}
        check: &find_header
          command: find /opt /usr/include "$(python -c 'import site; print(site.getsitepackages()[0])')" -path \*/{name}
          shows: The command looks for that header.
          outcomes:
            - sign: it finds it
              needs: {installed: "yes"}
              fix: Add its include directory to CPATH, and set ROCM_HOME and ROCM_PATH to that ROCm.
            - sign: it finds none
              fix: Install its package, or take a source for this release of ROCm.
    forms:
      - missing: header
        when: {component: ., nearby: _rocm_sdk_}
        example: "/env/_rocm_sdk_core/include/a.h:9:10: fatal error: 'thrust/complex.h' file not found"
      - missing: header
        when: {name: '^(?:hip|hsa)/'}
        example: "a.cpp:1:10: fatal error: 'hip/hip_runtime_api.h' file not found"
      - missing: header
        when: {component: ., name: '^[^/]+$'}
        cause: The ROCm header {name} is not on the include path. Since ROCm 6 each library's headers are in a directory of its own.
        fix: Add that directory to the path, or take a release of the source that knows ROCm 6.
        command: export CPATH="$CPATH:${ROCM_PATH:-/opt/rocm}/include/"{component}
        cases:
          - *pip_rocm
          - when: {rocm: distribution}
            command: export CPATH=/usr/include/{component}
          - when: {toolchain: .}
            command: export CPATH=/opt/rocm/include/{component}
          - when: {rocm: ^$, $ROCM_PATH: ^$}
            check: *find_header
        example: "a.cpp:3:10: fatal error: rocblas.h: No such file or directory"

  - kind: rocm-package-missing
    confidence: likely
    cause: The build does not find ROCm's {component}, which is not installed or not under ROCM_PATH.
    confirmed_by: {installed: "no"}
    fix: >-
      Install it. A distribution's ROCm may give the package another name than AMD's. If it is installed,
      add ROCm's prefix to CMAKE_PREFIX_PATH, or its include directory to CPATH.
    command: sudo apt install {amd}
    cases:
      - when: {phase: run, nearby: 'MIOpen|/comgr', toolchain: ^$}
        cause: MIOpen compiles a kernel as it runs, and does not find {name}, which this installation of ROCm lacks.
        fix: Install the development package of {component}, or set torch.backends.cudnn.enabled = False to run without MIOpen.
        command: ""
      - *pip_rocm
      - when: {suite: ., debian: .}
        fix: Install it.
        command: sudo apt install {debian}/{suite}
      - when: {system: fedora, rocm: distribution, component: .}
        command: sudo dnf install {component}-devel
      - when: {system: arch, component: .}
        command: sudo pacman -S {component}
      - when: {rocm: distribution, debian: .}
        fix: Install it.
        command: sudo apt install {debian}
      - when: {toolchain: rootfs}
        fix: Debian's ROCm has no such package. Turn off the feature that needs it, or take a toolchain with AMD's image.
        command: ""
    forms:
      - missing: cmake-package
        when: {component: .}
        example: 'By not providing "Findhipblaslt.cmake" in CMAKE_MODULE_PATH this project has'
      - missing: header
        when: {component: ., name: /}
        example: "a.h:4:10: fatal error: 'hipsparse/hipsparse.h' file not found"
      - missing: header
        when: {file: /thrust/, name: '^(?:cuda|cub/|nv/)'}
        unless: &rocms_thrust '(?:rocm[\w.-]*|_rocm_sdk_\w+)/(?:\S*/)?include/thrust/'
        values: &thrust {component: rocthrust, amd: rocthrust-dev, debian: librocthrust-dev}
        cause: NVIDIA's Thrust was found, since ROCm's is not installed or comes later on the path.
        example: "/usr/include/thrust/system/cuda/config.h:33:10: fatal error: 'cub/util_namespace.cuh' file not found"
      - missing: declaration
        when: {file: thrust/system/cuda/, name: ^cuda}
        unless: *rocms_thrust
        values: *thrust
        cause: Thrust's CUDA back end was compiled, so ROCm's Thrust is missing or another one comes first.
        example: "/usr/include/thrust/system/cuda/detail/par.h:40:3: error: unknown type name 'cudaStream_t'"
      - missing: library
        when: {component: ., stage: link}
        cause: The linker does not find ROCm's {name}, which is not installed or not on its path.
        confirmed_by: {installed: "no"}
        fix: Install it. If it is there, add ROCm's lib directory to LIBRARY_PATH. If ROCm was upgraded since configure, delete the build directory.
        example: "/usr/bin/ld: cannot find -lhsa-runtime64"
      - missing: program
        when: {name: '(?i)rocm\S*[/\\]bin[/\\](?:amd)?clang(?:\+\+)?(?:\.exe)?$'}
        values: {component: rocm-llvm, amd: rocm-llvm}
        fix: Install it, or point HIP_CLANG_PATH at the directory that holds ROCm's clang.
        example: "sh: 1: /opt/rocm/llvm/bin/clang++: not found"
      - missing: program
        when: {stem: ^hcc}
        values: {component: hcc}
        fix: Install it, or point HCC_HOME at it. ROCm 3.5 and later use clang in its place.
        command: ""
        example: "Can't exec \"/opt/rocm/hcc/bin/hcc\": No such file or directory at hipcc line 9."
      - missing: program
        when: {component: ., name: '^[\w+-]+$|bin/[\w+-]+$'}
        role: symptom
        confirmed_by: {installed: "no"}
        cause: ROCm's program {name} is not installed, or not on PATH.
        fix: Install it, or add ROCm's bin directory to PATH.
        example: "bash: rocminfo: command not found"
      - text: they are set to NOTFOUND
        after: "(?i)\\b(?:PYTORCH_|ROCM_)?(?P<component>(?:roc|hip)[a-z]{2,}|rccl|miopen)\\w*_LIB"
        unless_nearby: _HIP_HCC_LIBRARIES
        fix: Install the package that has it, or all of ROCm's development packages.
        command: sudo apt install rocm-hip-sdk
        example: |
          CMake Error: The following variables are used in this project, but they are set to NOTFOUND.
          RCCL_LIBRARY
      - behind: [rocm-header-path]
        when: {installed: "no", component: .}

  - kind: install-incomplete
    role: symptom
    confidence: likely
    cause: An installed package's CMake files name {path}, which is not there.
    fix: Install that package again, with its development files. If it was moved, set its prefix (ROCM_PATH for ROCm).
    forms:
      - text: includes non-existent path
        after: 'non-existent path "(?P<path>[^"]+)"'
        example: |
          Imported target "hip::host" includes non-existent path

            "/opt/rocm/hip/include"
      - text: references the file
        after: 'references the file "(?P<path>[^"]+)" but this file'
        example: |
          The imported target "roc::rocfft" references the file

             "/opt/rocm/lib/librocfft.so.0.1"

          but this file does not exist.
      - text: referenced by variable
        before: 'File or directory (?P<path>\S+) referenced'
        example: "File or directory /opt/rocm/hip/bin referenced by variable hip_BIN_INSTALL_DIR does not exist !"

  - kind: python-package-missing
    role: symptom
    confidence: likely
    cause: The Python that ran this has no {name}.
    confirmed_by: {installed: "no"}
    fix: Install the package that has it, into the Python that ran this.
    values: {index: YOUR_INDEX}
    cases:
      - when: {package: .}
        command: python -m pip install {package}
      - when: {stem: '^(?:distutils|pkg_resources)$'}
        command: &old_setuptools python -m pip install 'setuptools<80'
      - when: {stem: ^amdsmi$}
        fix: &amdsmi Install the copy that comes with your ROCm.
        command: &install_amdsmi python -m pip install /opt/rocm/share/amd_smi
      - when: {name: ^torch$, toolchain: ^$, nearby: 'pip-build-env|builds-v0|requirements to build|build_meta|setup\.py'}
        fix: >-
          Install your ROCm wheel first. pip builds in an empty environment, so give it
          --no-build-isolation for an extension of torch.
        command: python -m pip install --no-build-isolation --no-deps .
      - when: {name: ^torch$, toolchain: ^$}
        check:
          command: which -a python python3 | while read -r python; do echo "$python"; "$python" -m pip list | grep '^torch '; done
          shows: The command lists each Python on PATH, with its torch.
          outcomes:
            - {sign: one has torch, fix: Run the program with that Python.}
            - {sign: none has, fix: "Activate the environment that has it, or install a ROCm build, which PyPI's is not."}
      - when: {name: ^triton$, rocm: hipwright, torch_triton: ., toolchain: ^$}
        fix: Install triton=={torch_triton}.0 from PyPI, which this torch makes work on your card.
      - when: {name: ^triton$, system: windows}
        fix: Install triton-windows in the release for your torch, or run without torch.compile and Triton's kernels.
      - when: {name: '^(?:torch(?:vision|audio|codec|ao)|triton|xformers|flash_attn|vllm|bitsandbytes)$', toolchain: ^$}
        fix: >-
          Turn off the option that uses it, if there is one. Or install it from where your ROCm torch came from, or build it against that torch.
          PyPI's is for CUDA, and can bring a CUDA torch with it.
      - when: {name: '\.'}
        fix: If its package is installed, that is another release than the importer expects, or a part of it was not built.
      - when: {toolchain: .}
        fix: Add the package that has it to `requirements` in the pin.
    forms:
      # Python 3 quotes the first part of the name that it does not find, so the package of 'a.b' is there.
      - missing: module
        unless: 'named \x27\w+\.'
        example: "ModuleNotFoundError: No module named 'yaml'"
      # Several packages share each of these names.
      - missing: module
        when: {stem: '^(?:distutils|pkg_resources|google|ruamel|jaraco|backports|zope|mpl_toolkits)$'}
        cases:
          - when: {stem: distutils|pkg_resources}
            command: *old_setuptools
        example: "ModuleNotFoundError: No module named 'google.protobuf'"
      - text: ROCm platform is not available because
        pattern: 'No module named .(?P<name>\w+)'
        role: clue
        explains: [no-gpu-visible, unknown]
        cause: vLLM finds ROCm through the Python package {name}, which is not installed.
        fix: *amdsmi
        command: *install_amdsmi
        example: "DEBUG 09-10 18:43:10 [__init__.py:120] ROCm platform is not available because: No module named 'amdsmi'"
      - text: Failed to import from amdsmi
        role: clue
        explains: [no-gpu-visible, unknown]
        values: {name: amdsmi}
        fix: *amdsmi
        command: *install_amdsmi
        example: "WARNING 09-10 [rocm.py:29] Failed to import from amdsmi with ModuleNotFoundError()"
      - text: No matching distribution found
        pattern: "for (?P<name>[\\w.-]+)"
        unless_nearby: "Retrying \\(|Could not fetch URL"
        cause: &no_release The index has no release of {name} that fits this platform, this Python and the versions asked for.
        fix: &listed_release Take one of the releases that pip lists after "from versions", or another index or Python.
        cases: &no_file_fits
          - when: {nearby: '(?:Downloading|Using cached) \S*torch-\S+\.whl.*from versions: none'}
            cause: The index has a torch for this system and this Python, and no file of {name}.
            fix: Leave {name} out, or take all from another release's index that has it, or build it against this torch.
          - when: {nearby: '\(from torch|triton[-_]rocm', name: '^(?:(?:pytorch[-_])?triton|rocm)', index: '^$|/pypi\.org'}
            cause: The wheel needs {name}, which is not on the index that pip was given.
            fix: Add the index that the wheel came from.
          - when: {nearby: 'from versions: none'}
            cause: The index has no file of {name} for this system and this Python, in any version.
            check:
              command: python -m pip index versions -vv --pre --index-url {index} {name}
              shows: The command lists the files that the index has, and why pip skips each.
              outcomes:
                - sign: they are for other versions of Python (cp312 is 3.12)
                  fix: Make the environment with one of those.
                - sign: they are all for another system
                  when: {system: windows, index: download\.pytorch\.org/whl/(?:nightly/)?rocm}
                  fix: Use a system that they are for. PyTorch's ROCm indexes are for Linux on x86-64, so on Windows use WSL, or AMD's own wheels.
                - sign: it lists none, or cannot fetch the page
                  fix: Correct the index's address, or take an index that has {name}, such as that of another ROCm release or the one that torch came from.
        example: "ERROR: No matching distribution found for torchaudio==9.9"
      - text: is not defined
        pattern: 'NameError: name .(?P<name>amdsmi). is not defined'
        fix: Install ROCm's own copy, or remove pynvml, whose presence makes torch 2.4 call it.
        command: python -m pip install /opt/rocm/share/amd_smi
        example: "NameError: name 'amdsmi' is not defined"
      - text: Missing dependencies
        pattern: '^(?:ERROR:? )?Missing'
        after: 'dependencies: (?P<name>[\w.-]+)'
        cause: The build requires the Python package {name}, and this Python lacks it or has another version.
        fix: Install it with pip, since a program of that name does not count. `python -m build` also takes --skip-dependency-check.
        cases: []
        example: |
          ERROR Missing dependencies:
                  ninja
      - text: Cannot find a working triton
        values: {name: triton}
        fix: Install the Triton that was released with this torch for ROCm.
        example: "RuntimeError: Cannot find a working triton installation."
      - text: invalid command
        pattern: 'error: invalid command .bdist_wheel'
        values: {name: wheel}
        command: python -m pip install wheel
        example: "error: invalid command 'bdist_wheel'"
      - text: No solution found when resolving
        after: '(?:Because|because) (?:there (?:is|are) no versions? of (?P<name>[\w.-]+)|\S+ was not found in the)'
        unless_nearby: '\+use\.hipwright'
        role: cause
        values: {name: a dependency}
        cause: The index has no release of {name} that fits.
        fix: Add the index that has it. If that index is `explicit`, list {name} as a dependency with that source too.
        cases: []
        example: |
          × No solution found when resolving dependencies:
          ╰─▶ Because there is no version of triton-rocm==9.9 and torch depends on it, torch cannot be used.
      - text: No solution found when resolving
        after: 'Because only (?P<name>[\w.-]+)==\S+ is available and \S+ depends on \S+[<>]'
        role: cause
        cause: The index has only one release of {name}, and it does not fit.
        fix: Install a release of {name} that fits from PyPI first, and then run it again without --force-reinstall.
        cases: []
        example: |
          × No solution found when resolving dependencies:
          ╰─▶ Because only mpmath==1.4.1 is available and sympy==1.14.0 depends on mpmath>=1.1.0,<1.4, we can conclude
      - text: Unable to find installation candidates
        pattern: 'for (?P<name>[\w.-]+)'
        cause: *no_release
        fix: Name the index that has it as the source of {name} itself, since Poetry does not pass a source on to dependencies.
        cases: []
        example: Unable to find installation candidates for pytorch-triton-rocm (3.1.0)
      - text: Could not find a version that satisfies
        pattern: 'requirement (?P<name>[\w.-]+)'
        unless_nearby: 'Retrying \(|Could not fetch URL|No matching distribution'
        cause: *no_release
        fix: *listed_release
        cases: *no_file_fits
        example: "ERROR: Could not find a version that satisfies the requirement torch (from versions: none)"

  - kind: python-package-too-new
    confidence: likely
    cause: This source needs a PyYAML before version 6.
    fix: Install the older version.
    command: python -m pip install 'PyYAML<6'
    forms:
      - text: missing 1 required positional argument
        pattern: "load\\(\\) .*'Loader'"
        example: "TypeError: load() missing 1 required positional argument: 'Loader'"
      - text: has no attribute
        pattern: 'module .numpy. has no attribute .(?:float|int|bool|object|str|long|complex).\.?$'
        cause: This source needs a NumPy before version 1.24.
        command: python -m pip install 'numpy<1.24'
        example: "AttributeError: module 'numpy' has no attribute 'float'."
      - text: has no attribute
        pattern: 'module .distutils. has no attribute .version'
        cause: This source needs a setuptools before version 59.6.
        command: python -m pip install 'setuptools<59.6'
        example: "AttributeError: module 'distutils' has no attribute 'version'"
      - text: cannot import name
        pattern: 'name .packaging. from .pkg_resources'
        cause: This source needs a setuptools before version 70.
        command: python -m pip install 'setuptools<70'
        example: "ImportError: cannot import name 'packaging' from 'pkg_resources'"
      - text: Descriptors cannot
        cause: This source needs a protobuf before version 4.
        command: python -m pip install 'protobuf<4'
        example: "TypeError: Descriptors cannot be created directly."
      - text: functional_tensor
        pattern: 'No module named .torchvision\.transforms\.functional_tensor'
        cause: A package imports a module that torchvision 0.17 removed.
        fix: Upgrade that package, or have it import torchvision.transforms.functional.
        example: "ModuleNotFoundError: No module named 'torchvision.transforms.functional_tensor'"
        command: ""
      - missing: symbol
        when: {name: ^iJIT_}
        cause: This torch needs an MKL before version 2024.1.
        command: conda install 'mkl<2024.1'
        example: "ImportError: /env/torch/lib/libtorch_cpu.so: undefined symbol: iJIT_NotifyEvent"

  - kind: python-version-unsupported
    confidence: likely
    cause: This source does not support the version of Python that ran it.
    fix: Use a Python that was current when it was released.
    command: python --version
    forms:
      - text: requires a different Python
        example: "ERROR: Package 'ext' requires a different Python: 3.13.1 not in '<3.13,>=3.9'"
      - text: not supported on Python
        pattern: 'Error: '
        example: "RuntimeError: Dynamo is not supported on Python 3.13+"
      - text: not yet supported
        pattern: 'Error: Python 3'
        example: "RuntimeError: Python 3.12+ not yet supported for torch.compile"
      - text: No module named
        pattern: 'Error: No module named .(?:imp|cgi|audioop|pipes|imghdr).$'
        example: "ModuleNotFoundError: No module named 'imp'"
      - text: "error: "
        pattern: 'error: .*(?:\b(?:PyFrameObject|_PyInterpreterFrame|PyCodeObject|PyThreadState|_PyCFrame|tp_print)\b|._Py[A-Z]\w+. was not declared)'
        role: symptom
        example: "python_tracer.cpp:40:9: error: invalid use of incomplete type 'PyFrameObject'"

  - kind: build-tool-missing
    role: symptom
    confidence: likely
    cause: The program {name} is not installed, or not on PATH.
    confirmed_by: {installed: "no"}
    fix: Install the build tools.
    command: sudo apt install build-essential cmake ninja-build git pkgconf
    cases:
      - when: {system: fedora|arch|windows}
        command: ""
      - when: {package: .}
        fix: Install it.
        command: sudo apt install {package}
    forms:
      - missing: program
        when: {package: ., name: '^[\w+-]+$|bin/[\w+-]+$'}
        unless: (?i)warning
        example: "/bin/sh: 1: cmake: not found"
      - text: unable to find a build program
        pattern: 'corresponding to "(?P<name>[^"]+)"'
        example: 'CMake Error: CMake was unable to find a build program corresponding to "Ninja".'
      - text: _COMPILER could be found
        pattern: "No (?P<name>CMAKE_(?:C|CXX)_COMPILER)"
        example: "No CMAKE_CXX_COMPILER could be found."
      - text: Ninja is required
        values: {name: ninja}
        example: "RuntimeError: Ninja is required to load C++ extensions"
      - text: Failed to find C compiler
        values: {name: cc}
        example: "RuntimeError: Failed to find C compiler. Please specify via CC environment variable."
      - text: No working C++ compiler
        values: {name: g++}
        example: "torch._inductor.exc.InvalidCxxCompiler: No working C++ compiler found"
      - text: cc1plus
        pattern: 'cannot execute|error trying to exec'
        values: {name: g++}
        example: "gcc: fatal error: cannot execute 'cc1plus': execvp: No such file or directory"
      - text: or greater is required
        pattern: 'Microsoft Visual C'
        values: {name: cl}
        command: ""
        example: "error: Microsoft Visual C++ 14.0 or greater is required."
      - text: Could not find compiler set in environment
        after: 'variable \w+: (?P<name>\S+?)\.?(?: |$)'
        example: |
          Could not find compiler set in environment variable CXX:

          g++-12.

  - kind: wrong-folder
    role: symptom
    confidence: likely
    cause: There is no {file}, so the command did not run in the root of the source tree.
    fix: Change to the directory that holds PyTorch's setup.py, and run it again.
    forms:
      - text: t open file
        pattern: "can't open file '(?P<file>[^']*(?:setup|build_amd)\\.py)'"
        example: "python3: can't open file '/home/sam/setup.py': [Errno 2] No such file or directory"
      - text: is not installable
        pattern: 'ERROR: Directory .*(?P<file>setup\.py)'
        example: "ERROR: Directory '.' is not installable. Neither 'setup.py' nor 'pyproject.toml' found."
      - text: does not appear to contain CMakeLists.txt
        values: {file: CMakeLists.txt}
        example: 'CMake Error: The source directory "/home/sam" does not appear to contain CMakeLists.txt.'

  - kind: legacy-setup-install
    confidence: likely
    cause: setup.py installs dependencies with easy_install, which cannot build today's packages.
    fix: Let pip install it.
    command: python -m pip install --no-build-isolation .
    forms:
      - text: t find a setup script in
        example: "error: Couldn't find a setup script in /tmp/easy_install-a1/scipy-1.15.0.tar.gz"

  - kind: package-metadata-invalid
    confidence: certain
    cause: setuptools refuses what the project's setup.py or pyproject.toml declares.
    fix: Correct the entry that this line names, or use the setuptools that the project was written for.
    forms:
      - text: " setup command: "
        pattern: '^error in \S+ setup command'
        example: "error in ext setup command: 'install_requires' must be a string or list of strings"
      - text: invalid pyproject.toml config
        example: "ValueError: invalid pyproject.toml config: `project.license`."

  - kind: python-environment-locked
    confidence: certain
    cause: The system's Python does not let pip install into it.
    fix: Use a virtual environment.
    command: python3 -m venv .venv && . .venv/bin/activate
    forms:
      - text: externally-managed-environment
        example: "error: externally-managed-environment"

  - kind: patch-failed
    role: symptom
    confidence: likely
    cause: A patch does not fit this version of the source, or is in it already.
    fix: Use the revision that the patch was written for, or leave the patch out.
    forms:
      - text: saving rejects to file
        example: "1 out of 2 hunks FAILED -- saving rejects to file torch/cuda/__init__.py.rej"
      - text: patch does not apply
        example: "error: torch/cuda/__init__.py: patch does not apply"
      - text: "patch failed: "
        example: "error: patch failed: cmake/Dependencies.cmake:90"
      - text: "Hunk #"
        pattern: '^Hunk #\d+ FAILED'
        example: "Hunk #2 FAILED at 118."
      - text: t find file to patch
        example: "can't find file to patch at input line 5"
      - text: Patch failed at
        example: "Patch failed at 0003 Add a target"
