# Causes that follow from whose code failed while it ran.
format: 1
rules:
  - kind: miopen-failure
    confidence: likely
    cause: A fault in this release of MIOpen, which runs torch's convolutions, with this GPU or these shapes.
    fix: Set torch.backends.cudnn.enabled = False to run without MIOpen, or take wheels with another release of ROCm.
    forms:
      - behind: [crash, crash-in-gpu-runtime]
        when: {place: '^\S*(?:modules/(?:conv|batchnorm|rnn)\.py| batch_norm\b)'}
      # An operator's name, such as miopen_convolution, does not show that the library was reached.
      - behind: [unknown]
        pattern: '(?i)miopen(?:[^_]|$)|unable to find an engine|cuDNN (?:error|algorithm)'
        unless: ValidateGcnAssembler
        when: {phase: run}

  - kind: hipblaslt-unsupported-arch
    confidence: likely
    cause: This release of hipBLASLt has no working kernel for this matrix product on this GPU.
    fix: Have torch use rocBLAS. If the product is one of int8 or fp8, which always takes hipBLASLt, take wheels of another release.
    command: export TORCH_BLAS_PREFER_HIPBLASLT=0 DISABLE_ADDMM_CUDA_LT=1
    forms:
      - behind: [unknown, gpu-library-failure]
        pattern: '(?i)(?:hip|roc)blaslt'
        when: {phase: '^(?:run)?$'}

  - kind: attention-kernel-failure
    confidence: likely
    cause: A fault in ROCm's fused attention kernels, with this GPU or these inputs.
    fix: >-
      Use PyTorch's math back end: call it within torch.nn.attention.sdpa_kernel(SDPBackend.MATH), or
      give the model attn_implementation="eager". Or take another release of torch.
    forms:
      - behind: [unknown, crash, gpu-kernel-failure]
        unless: 'size of tensor|shape|same d(?:type|evice)|^(?:Type|Attribute|Name|Key)Error'
        when: {place: '(?i)scaled_dot_product|aotriton', phase: '^(?:run)?$'}

  - kind: invalid-launch
    confidence: likely
    cause: HIP refused to launch a Triton kernel, most often since num_warps=32 asks for 2,048 threads on a GPU whose warps have 64.
    fix: Launch it with at most 16 warps, or take a revision of its package that does so on ROCm. If it has that few, its grid is too large.
    forms:
      - behind: [unknown]
        pattern: 'Triton Error \[HIP\].*invalid (?:configuration )?argument'

  - kind: triton-compile-failure
    confidence: likely
    cause: This release of Triton's AMD back end cannot compile one of the kernels.
    fix: >-
      Take another release of Triton, with the torch that goes with it, or do without that kernel.
      TORCHDYNAMO_DISABLE=1 does so if torch.compile made it. This shows what is installed.
    command: python -m pip list | grep -iE 'torch|triton'
    cases:
      - when: {nearby: 'destroyed but still has uses|pipeliner|Stream-?Pipeline|amdgpu-pipeline'}
        cause: This release of Triton's AMD back end fails as it pipelines a kernel's loop.
        fix: Launch that kernel with num_stages=1, or take a revision of its package that does so on ROCm.
        command: ""
    forms:
      - text: "PassManager::run failed"
        role: symptom
        example: "RuntimeError: PassManager::run failed"
      - behind: [unknown]
        pattern: CalledProcessError
        when: {traceback: 'triton.(?:runtime|common).build\.py'}
        cause: Triton compiles a small C module when it starts, and the C compiler failed, most often for lack of Python's, HIP's or the C library's headers.
        fix: Run the command in this line by hand. It names the header or library to install.
        command: ""
      - behind: [unknown, compiler-crash, crash]
        when: {place: 'triton/(?:compiler|backends/amd/compiler)|triton\.compiler\.|Triton(?:GPU|AMD)|\btt\.[a-z]|\bttg\.|/llvm-project/mlir/|operation destroyed|legalize operation'}
      - behind: [unknown, torch-compile-failure, gpu-kernel-failure]
        pattern: '(?i)hsaco|No valid triton configs|Triton Error \[HIP\]|CompilationError'
        cause: This release of Triton's AMD back end cannot compile, link or launch one of the kernels.

  - kind: torch-compile-failure
    confidence: likely
    cause: A fault in this release of torch.compile, or in the code that it generated for ROCm.
    fix: Run without torch.compile, or take another release of torch with its own Triton.
    command: export TORCHDYNAMO_DISABLE=1
    forms:
      - behind: [unknown, crash]
        unless: 'exc\.(?:Unsupported|TorchRuntimeError|UserError)'
        when: {place: '^\S*(?:/_inductor/|/torchinductor_|/_dynamo/)|InductorError|LoweringException|CppCompileError|vectorized ISA|BackendCompilerFailed'}

  - kind: extension-torch-mismatch
    confidence: likely
    cause: "{caller} uses a part of torch that this version does not have."
    fix: Take the release of that package that matches your torch, or the torch that it was written for.
    command: python -c 'import torch; print(torch.__version__, torch.version.hip)'
    values: {caller: The code}
    forms:
      - behind: [unknown]
        pattern: 'module .torch[\w.]*. has no attribute|cannot import name \S+ from .torch\b|infer_schema\(func'

  - kind: hipify-mistranslated
    confidence: likely
    cause: Hipify itself failed on this source, as some of its releases do on headers that include each other or on a link to nothing.
    fix: Look at the last file that it names, or take a newer torch, which has its own hipify.
    forms:
      - behind: [unknown, crash]
        when: {place: '^\S*hipify_python\.py'}

  - kind: package-metadata-invalid
    confidence: likely
    cause: This release of setuptools refuses what the project's setup.py gives it.
    fix: Take a newer revision of the project, or the setuptools of its time.
    command: python -m pip show setuptools
    forms:
      - behind: [unknown]
        pattern: '^(?:Assertion|Type|Attribute|Value)Error: '
        when: {importer: ^setuptools$}
      - behind: [unknown]
        pattern: 'Error: .(?:name|sources|include_dirs|libraries). must be a'

  - kind: python-package-mismatch
    confidence: likely
    cause: "{caller} calls code whose interface is not the one that it was written for, so the two are of different revisions."
    fix: >-
      Take the package and what it calls in versions that were released together, most often the newest of both.
      If both sides are in one package, its ROCm path lags, and it takes another revision. This shows the conflicts that pip knows of.
    command: python -m pip check
    values: {caller: The code}
    forms:
      - behind: [unknown]
        pattern: 'module \S+ has no attribute|cannot import name '
        unless: partially initialized
      - behind: [unknown]
        pattern: 'incompatible (?:function|constructor) arguments|\(\) (?:expected at most \d+ argument|is missing value for argument|Expected a value of type)'
        cause_needs: {caller: .}
        cause: "{caller} calls a compiled function with arguments that this build of it does not take. The build is of another revision, or for another back end."
        fix: >-
          Compare the call with the signature in the message. If the compiled part is older than the Python code, build it again.
          If the call goes to a module for CUDA, it has to go to the package's ROCm one. This shows the versions.
        command: python -m pip list
      - behind: [unknown]
        pattern: '(?:TypeError: .*|\(\) .*)(?:unexpected keyword|positional argument|keyword-only argument|multiple values for)|(?:too many|not enough) values to unpack'
        cause_needs: {caller: .}

  - kind: package-rocm-bug
    confidence: likely
    cause: A bug in this revision of {caller}, in code that it runs on ROCm.
    fix: >-
      Take another revision of it, most often a newer one, or turn off the feature that leads there.
      Reinstalling ROCm or torch does not help.
    values: {caller: the package}
    forms:
      - behind: [unknown]
        pattern: 'InvalidVersion|invalid literal|could not convert string|Invalid version'
        when: {message: 'gfx|xnack|sramecc|rocm|\d\.\d+\.\d{5}|N/A'}
        cause: "{caller} cannot parse ROCm's version or the GPU's name, which are not written as CUDA's are."
        fix: Take a newer revision of it, or have the line in the traceback drop the suffix. Nothing is wrong with ROCm.
        values: {caller: The code}
      - behind: [unknown, crash, gpu-kernel-failure, gpu-memory-fault]
        when: {place: '(?i)aiter\b|aiter_'}
        cause: A bug in AITER, AMD's library of kernels, or in how this revision of the package calls it.
        fix: >-
          Take the newest revision of the package with the AITER that it pins, and delete the modules that an older AITER
          built under aiter/jit. Or turn AITER off, as VLLM_ROCM_USE_AITER=0 or SGLANG_USE_AITER=0 does.
      - behind: [python-package-mismatch]
        when: {own_import: "yes"}
        cause: "{importer} asks for a part of itself that its ROCm build lacks."
      - behind: [extension-binary-missing]
        pattern: '_OpNamespace. .(?:vllm|sglang)'
        cause: "{caller} calls an operator that it does not register on ROCm."
        values: {caller: The package}
      - behind: [unknown]
        pattern: 'INTERNAL ASSERT FAILED'
        unless: 'device >= 0|num_gpus'
        cause: A bug in this release of PyTorch, one of whose internal checks failed.
        fix: Take another release of torch, most often a newer one.
      - behind: [unknown]
        unless: from the .(?:CUDA|HIP). backend
        when: {line: 'NotImplementedError: .*\b(?P<operator>aten::\w+)'}
        cause: This release of PyTorch does not implement its own operator {operator} for this use.
        fix: Take a newer torch, or do without that operator.
      - behind: [unknown]
        pattern: '\b(?:Name|UnboundLocal)Error: |^name .\w+. is not defined'
        cause_needs: {caller: .}
        cause: "{caller} uses a name that it defines only on another platform, or only if an optional import has worked."
        fix: Look where the file sets that name. Install the ROCm build of what it imports there, or take a revision that guards the use.
        values: {caller: The code}
      - behind: [unknown]
        pattern: &slip '^(?:[\w.]+: )?(?:Attribute|Type|Name|UnboundLocal|Key|Index|Assertion|NotImplemented|ZeroDivision)Error\b'
        when: {caller: ., place: '(?i)rocm|\bhip|_hip|amd|gfx'}
      - behind: [unknown]
        pattern: *slip
        when: {traceback: ^$, line: '(?i)rocm|\bhip|_hip|gfx'}
      - behind: [unknown]
        pattern: '^(?:Attribute|Type|Name|Key|Index|Value)Error\b'
        when: {place: '^\S*\bsetup\w*\.py '}
        cause: A bug in this revision of the package's setup.py, on the path that it takes with a ROCm torch.
        fix: Take its newest revision or its ROCm fork, or correct that line.
      - behind: [unknown]
        pattern: *slip
        when: {caller: .}
        confidence: guess
        cause: A bug in this revision of {caller}, whose own code raised this. Paths that only ROCm takes are tested less.
        fix: Look for this error in its tracker, and in the changes since your version.
        command: python -m pip show {caller}
      - behind: [unknown]
        pattern: 'object has no attribute|TypeError: .*NoneType'
        cause_needs: {caller: .}
        confidence: guess
        cause: A bug in the package that raised this, which expects an attribute or a value that only CUDA or another version has.
        fix: The traceback's last frame names that package. Look for this error in its tracker. This shows the versions.
        command: python -m torch.utils.collect_env
      - behind: [unknown]
        pattern: '^(?:Runtime|Value)Error: '
        unless: '(?:HIP|CUDA) error|size of tensor|shape|same d(?:type|evice)|state_dict'
        when: {caller: ., place: '(?i)rocm|_hip\b|/amd/|backends/cuda/'}
        confidence: guess
      - behind: [unknown]
        pattern: '^(?:Runtime|Value)Error: '
        unless: '(?i)(?:HIP|CUDA) error|state_dict|checkpoint|tokeni|--\w|\bfile\b'
        when: {caller: '^(?:vllm|sglang|sgl_kernel|flash.att\w+|xformers|bitsandbytes|deepspeed|apex|transformer_engine|torchao|fbgemm_gpu|unsloth\w*|liger_kernel|fla|mamba_ssm)$'}
        confidence: guess
        cause: A bug in this revision of {caller}, which takes other kernels and settings on ROCm than on CUDA.
        fix: If the message does not blame an argument of yours, look for it in that package's tracker, and in the changes since your version.
        command: python -m pip show {caller}

  - kind: unsupported-on-rocm
    confidence: guess
    cause: "{caller} has no kernel for these shapes or data types in its ROCm build."
    fix: Use another back end, data type or shape, or a later release, which may have one.
    values: {caller: The code}
    forms:
      - behind: [unknown]
        when: {complaint: refusal|absence, message: '(?i)\bkernels?\b|gemm|fmha|head.?(?:dim|size)|\bback.?ends?\b', phase: '^(?:run)?$'}

  - kind: invalid-launch
    confidence: guess
    cause: HIP refused a call's arguments, most often a kernel's grid, block or shared memory that is larger than this GPU allows.
    fix: Run it again with this set, and diagnose that log. HIP reports errors late, so only then does the traceback end in the operator that failed.
    command: export AMD_LOG_LEVEL=1 AMD_SERIALIZE_KERNEL=3
    cases:
      - when: {place: 'pin_memory|HostRegister|\.to\(|copy_\('}
        cause: HIP refused to pin or to copy host memory, which happens past the driver's limit for pinned memory.
        fix: Run it once without pinned memory (a DataLoader's pin_memory=False, ComfyUI's --disable-pinned-memory), to see whether that is why.
        command: ""
    forms:
      - behind: [unknown]
        pattern: '(?:HIP|CUDA) error: invalid argument|hipErrorInvalidValue'

  - kind: wrong-values
    confidence: guess
    cause: A kernel gives wrong values on this GPU, or the values overflow a data type of 16 bits.
    fix: >-
      Run the same inputs in float32, and then on the CPU. If only the CPU is right, a kernel of this release is at fault,
      or HSA_OVERRIDE_GFX_VERSION names a target whose code this GPU cannot run.
    forms:
      - behind: [unknown]
        pattern: '(?:Error|Exception): .*(?:\b(?i:nans?)\b|are not close|not equal to tolerance)'

  - kind: gpu-library-failure
    confidence: guess
    cause: A bug in this release of ROCm's {library}, inside which the process crashed.
    fix: This checks the set-up. If it finds nothing, it takes wheels with another release of ROCm.
    command: hipwright doctor --python python3
    forms:
      - behind: [crash, crash-in-gpu-runtime]
        when: {nearby: '\b(?:from|in) \S*(?P<library>lib(?:roc(?:profiler|tracer|blas|solver|sparse|fft)|hipblaslt|MIOpen|rccl|aotriton|amd_comgr)[\w-]*)\.so'}
