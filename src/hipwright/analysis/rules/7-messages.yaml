# Causes that follow from what a message complains of and what it is about. wordings.yaml sorts the messages.
format: 1
rules:
  - kind: needs-cuda
    confidence: likely
    cause: "{caller} takes a path that is for NVIDIA's cards only: it asks for {nvidia}."
    fix: >-
      Installing that does not help on an AMD card. Turn that feature off, or take a release or ROCm fork
      of the package that avoids it on ROCm.
    values: {caller: The code}
    forms:
      - behind: [unknown, python-package-mismatch, extension-binary-missing, undefined-symbol]
        when:
          line: &nvidia '(?i)(?P<nvidia>flashinfer|trtllm|tensorrt|cutlass|marlin|machete|deep_?gemm|deep_ep|nvfp4|nvml|nvtx|nvrtc|cupti|cuda (?:installation|compiler|runtime librar)|nvshmem|vllm_flash_attn|\bnvidia\b|\bnvcc\b|\bptx|\bsm_?\d\d\b|compute capability|cuda (?:toolkit|version|arch)|\b(?:ampere|hopper|blackwell)\b|only (?:\w+ ){0,2}cuda\b|\bcuda.only|bare_metal_version|with cudnn)'
        unless: 'Setup failed despite'
      - behind: [python-package-missing]
        when: {name: *nvidia}
      - behind: [python-package-missing]
        when: {name: '^(?P<nvidia>(?:py)?cuda)$'}
      - behind: [unknown]
        pattern: '^(?:Type|Attribute|Value)Error: '
        when: {nearby: '(?P<nvidia>torch\.version\.cuda|CUDA_HOME|cuda_dir)\b'}

  - kind: torch-rocm-version-mismatch
    confidence: likely
    cause: ROCm's Python packages are incomplete, or are not from torch's release.
    check:
      command: python -m pip list | grep -iE 'torch|rocm'
      shows: The command lists them. torch's version ends in the ROCm release that it needs.
      outcomes:
        - sign: a rocm package is missing, or is of another release
          fix: Install torch and all rocm packages again in one command, from one index.
        - sign: they agree
          fix: This build of ROCm's packages is faulty, so take another one, with its torch.
    forms:
      - behind: [unknown, python-package-missing, python-package-mismatch]
        when: {importer: '^_?rocm_sdk'}
      - behind: [unknown, python-package-mismatch, undefined-symbol, two-rocm-installs]
        when: {place: '(?i)amd_?smi'}
        cause: The Python package amdsmi is not the one of this ROCm, or cannot read this GPU.
        fix: Use the copy in ROCm's share/amd_smi. torch itself also runs without that package. This shows which one is installed.
        command: python -m pip show amdsmi
      - behind: [unknown]
        when: {complaint: version, message: '(?i)(?:cuda|rocm|hip)\b.*(?:compile|buil)\w+ (?:\w+ )?(?:py)?torch|torch.* (?:compiled|built) (?:with|against|for) (?:cuda|rocm|hip)'}
        cause: The ROCm that builds the extension is not the release that torch was built with, by the extension's own check.
        fix: Build with the ROCm of torch, or take a torch for this ROCm. If these two agree, the check misreads them, and it takes a newer revision.
        command: hipconfig --version; python -c 'import torch; print(torch.version.hip)'
      - behind: [unknown]
        when: {complaint: version, subject: rocm|target, message: '(?i)\b(?:rocm|hip)'}
        cause: The code says that it needs another release of ROCm than the one in use.
        fix: Take torch and ROCm of the release that it names, or a release of the package for this ROCm, or do without the feature.

  - kind: library-unsupported-target
    confidence: likely
    cause: "{caller} says that it does not support {gfx}."
    fix: Do without that feature, or take a release or fork of it that lists this target.
    values: {caller: A library, gfx: this GPU}
    cases:
      - &as_it_says
        when: {message: &setting '(?:\b(?i:set|setting|export|use|with) (?:\w+ ){0,3}\W?|WARN )(?P<variable>(?:VLLM|SGLANG|TORCH_ROCM|TORCH_BLAS|PYTORCH|HSA|MIOPEN|AITER|FLASH|NVTE|BNB|GPU)_[A-Z_\d]+)=(?P<setting>\w+)'}
        fix: Set what the message asks for.
        command: export {variable}={setting}
      - when: {place: '(?i)aiter\b|aiter_'}
        fix: Turn AITER off, as VLLM_ROCM_USE_AITER=0 or SGLANG_USE_AITER=0 does, or take a release of it that lists this target.
    forms:
      - behind: [unknown]
        when: {complaint: refusal|demand, subject: target}
      - behind: [unknown]
        when: {complaint: absence, message: 'gfx\d', phase: '^(?:run)?$'}
        cause: "{caller} finds no kernel or tuning for {gfx}."
      - behind: [unknown]
        pattern: too old to be supported
      - behind: [kernel-assertion]
        when: {condition: '^(?:false|0)\b'}
        cause: A kernel ran into a branch that must never be taken, most often the one for a target or a data type that it has no code for.
        fix: Turn off the feature that has this kernel, or take a release of its package that supports this GPU.
      - behind: [unknown]
        pattern: 'error: static.assert'
        when: {complaint: refusal}
        cause: A kernel library has no code for this data type on this target.

  - kind: unsupported-on-rocm
    confidence: likely
    cause: "{caller} says that it does not have this feature on ROCm."
    fix: Use another data type, back end or option, or a later release, which may have it.
    values: {caller: The code}
    cases: [*as_it_says]
    forms:
      - behind: [unknown]
        pattern: 'CachingAllocator option|expandable.segments|MallocAsync'
        unless: '(?i)out of memory'
        cause: The allocator's settings ask for something that this torch does not have on ROCm.
        fix: Run without them. ComfyUI sets one itself, unless it is given --disable-cuda-malloc.
        command: unset PYTORCH_ALLOC_CONF PYTORCH_HIP_ALLOC_CONF PYTORCH_CUDA_ALLOC_CONF
      - behind: [unknown]
        pattern: '(?i)float8_?e\dm\d'
        when: {message: '(?i)\bnot\b|cannot|unsupported|only'}
        cause: This operator has no kernel for that float8 type on this GPU. gfx942 has the fnuz types, gfx950 and gfx12 the others, and older cards none.
        fix: Use the card's own float8 type with torch._scaled_mm, or convert to a type of 16 bits.
      - behind: [unknown]
        when: {complaint: refusal, message: '(?i)(?:^|[^/\w])(?:rocm|hip\b|amd\b)|(?-i:\bhip[A-Z])|fp8|fp4|bfloat16|bf16'}
      - behind: [unknown]
        when: {complaint: refusal, message: '(?i)\bcuda\b|_cuda"|\bgpus?\b|(?:this|current) platform|\bwindows\b'}
        cause: "{caller} says that it does not have this feature for this GPU or platform."

  - kind: torch-feature-not-built
    confidence: likely
    cause: "{caller} says that this build was made without a part that the program needs."
    fix: Use a build that has that part, or do without it. This shows what torch has.
    command: python -c 'import torch; print(torch.__config__.show())'
    values: {caller: The code}
    forms:
      - behind: [unknown]
        when: {complaint: unbuilt, subject: torch}
      - behind: [unknown]
        when: {complaint: unbuilt, message: '\w_cuda\b|\bUSE_[A-Z]|\bATen\b'}

  - kind: extension-binary-missing
    confidence: likely
    cause: "{caller} says that it was built without the part that this needs."
    fix: Install its ROCm build, or build it again against the installed torch with that part turned on.
    values: {caller: The package}
    forms:
      - behind: [unknown]
        when: {complaint: unbuilt}
      - behind: [shared-library-missing]
        unless: '(?:^|\s)/(?:usr/(?:local/)?)?lib(?:64|/[\w-]+-gnu)?/[^/]+: '
        when: {directory: ., installed: '^$|no'}
        cause: The package loads its own {name} from {directory}, and no build has put it there.
        fix: No search path helps. Install the package's ROCm build, or build it against the installed torch.
        cases:
          - when: {directory: /torch_extensions/}
            cause: The package compiles {name} when it is first used, and that build has failed.
            fix: Delete that directory and run it again in one process, to see the compiler's error.

  - kind: no-gpu-arch
    confidence: likely
    cause: The code could not find out the GPU's target, since it sees no GPU or cannot run the tool that it asks.
    fix: Name your card's target, here and in the package's own variable, such as GPU_ARCHS. `rocminfo` prints it.
    command: export PYTORCH_ROCM_ARCH={gfx}
    values: {gfx: gfxNNN}
    cases:
      - when: {message: 'WinError 2|No such file'}
        cause: The code asks rocminfo or hipInfo for the GPU's target, and that program is not on PATH.
        fix: Put its directory on PATH. With ROCm from pip, activating the virtual environment does so.
        command: ""
    forms:
      - behind: [unknown]
        unless: 'gfx\d'
        when: {complaint: absence, subject: target}

  - kind: python-package-mismatch
    confidence: likely
    cause: "{caller} says that it needs another version of a package than the installed one."
    fix: Install the version that the message names, with --dry-run first to see that it keeps your ROCm torch.
    values: {caller: The code}
    forms:
      - behind: [unknown]
        unless: ': error: '
        when: {complaint: version, subject: ^$, phase: '^(?:run)?$'}
      - behind: [unknown]
        pattern: 'Transformers (?:does not recognize|config)'
        cause: The installed Transformers is of another age than the model or the package that calls it.
        fix: Upgrade Transformers for a model that it does not know, and the calling package for a name that it already has.

  - kind: extension-torch-mismatch
    confidence: likely
    cause: "{caller} says that it needs another version of PyTorch than the installed one."
    fix: Take its release for your torch, or a ROCm build of the torch that it names.
    command: python -c 'import torch; print(torch.__version__, torch.version.hip)'
    values: {caller: The code}
    forms:
      - behind: [unknown]
        when: {complaint: version, subject: torch}

  - kind: rocm-not-found
    confidence: likely
    cause: "{caller} did not find ROCm, or one of its tools, where it looks."
    fix: If this finds ROCm, set ROCM_PATH and ROCM_HOME to its prefix, and put its bin directory on PATH. If not, install ROCm with its development files.
    command: find /opt /usr/bin "$(python -c 'import site; print(site.getsitepackages()[0])')" -name hipconfig
    values: {caller: The code}
    forms:
      - behind: [unknown]
        pattern: 'No such file or directory: .(?:/opt/rocm|\S*_rocm_sdk_)'
        when: {line: 'directory: .(?P<path>[^\x27"]*/(?P<base>[^/\x27"]+))'}
        cause: "{caller} expects a file of ROCm's at {path}. This ROCm is elsewhere, or keeps it in another place."
        fix: If this finds it, set ROCM_PATH to that ROCm, or link it to the expected place. If not, install its package, or take a revision for this ROCm.
        command: find /opt /usr "$(python -c 'import site; print(site.getsitepackages()[0])')" -name {base}
      - behind: [unknown]
        pattern: 'CalledProcessError: .*(?:which|where)\W+(?:hip|roc|amd)'
      - behind: [unknown]
        when: {message: '(?:non-existent|No) target "(?P<target>(?:hip|roc|hiprtc)::\w+)'}
        cause: CMake has not loaded the package of ROCm that defines {target}.
        fix: See whether configure says above that it did not find that package, and then install it or set ROCM_PATH. If it was never asked for, take a source of this ROCm's time.
      - behind: [unknown]
        unless: '(?i)\.py\b|ImportError|\bkernel|\bop(?:erator)?\b|HIP error|Triton Error|miopen|missing \d'
        when: {complaint: absence, subject: rocm}

  - kind: build-tool-missing
    confidence: likely
    cause: "{caller} does not find the compiler or build tool that it names."
    fix: Install it, or put it on PATH. On Windows, run from Visual Studio's developer prompt.
    values: {caller: The code}
    forms:
      - behind: [unknown]
        when: {complaint: absence, subject: compiler, line: '^(?:[\w.]*(?:Error|Exception): |[A-Z][a-z]+ )'}
      - behind: [unknown]
        pattern: 'FileNotFoundError: '
        when: {traceback: 'in _execute_child'}
        cause: "{caller} starts a program that is not installed, or not on PATH."
        fix: The traceback's call of subprocess names it. Install it or put it on PATH, unless it is NVIDIA's, which takes a revision for ROCm.

  - kind: tool-too-old
    confidence: likely
    cause: "{caller} says that it needs another version of the compiler or build tool."
    fix: Use the version that the message names, in an empty build directory.
    values: {caller: The build}
    forms:
      - behind: [unknown]
        when: {complaint: version, subject: compiler}

  - kind: python-package-missing
    confidence: likely
    cause: "{caller} says that it needs a package which this Python does not have."
    fix: Install the package that the message names. If that is compiled against torch, take its ROCm build, since PyPI's is for CUDA.
    values: {caller: The code}
    forms:
      - behind: [unknown]
        pattern: 'ImportError|ModuleNotFoundError|(?i:not installed|please install|pip install|missing (?:\w+ )?(?:dependenc|package|requirement))'
        when: {complaint: absence|demand}

  - kind: library-loaded-twice
    confidence: likely
    cause: Two copies of one library or module were loaded, and the second found its names taken.
    fix: Remove one of them. Most often an old installation lies beside the new one, or two packages each bring a copy. This lists the packages with their places.
    command: python -m pip list -v
    forms:
      - behind: [unknown]
        when: {complaint: duplicate, phase: '^(?:run)?$'}
      - text: Key already registered with the same priority
        cause: Two builds of torch's libraries were loaded, most often the system's beside the wheel's.
        example: "Key already registered with the same priority: CUDA"

  - kind: setting-missing
    confidence: likely
    cause: "{caller} says that it needs {variable} set."
    fix: Set what the message asks for.
    command: export {variable}={setting}
    values: {caller: The code}
    forms:
      - behind: [unknown]
        when: {message: *setting}
