# Installing the wheel, importing it and running it.
format: 1
rules:
  - kind: pip-replaced-torch
    confidence: certain
    cause: pip fetched a stock torch to satisfy another package, and that replaces the ROCm build.
    fix: >-
      Install your ROCm torch again. Take torchvision, torchaudio and other compiled extensions from where it came from,
      or build them against it: PyPI's are CUDA builds. Installing with hipwright-install.py, which a build puts beside
      its wheels, keeps pip and uv from replacing them.
    command: python -m pip install --force-reinstall --no-deps path/to/your/torch.whl
    forms:
      - text: Collecting torch
        pattern: "^Collecting torch(?:[<>=~!]\\S*)? \\(from (?P<package>[\\w.-]+)"
        unless_nearby: "(?i)torch-\\S*rocm|/rocm"
        role: notice
        cause: pip fetched a stock torch for {package}, and that replaces a ROCm build.
        confidence: likely
        example: "Collecting torch==2.6.0 (from torchaudio)"
      - text: Uninstalling torch-
        pattern: "Uninstalling torch-\\S*(?:rocm|git|a0)"
        after: "Successfully installed.* torch-[\\d.]+(?:\\+cu\\d+|\\+cpu)?(?: |$)"
        role: notice
        explains: [no-gpu-visible]
        example: |
          Uninstalling torch-2.6.0+rocm6.4:
          Successfully installed torch-2.7.0 torchvision-0.22.0
      - text: "- torch=="
        pattern: '^- torch==\S*rocm'
        after: '\+ torch==[\d.]+(?:\+cu\d+|\+cpu)?(?: |$)'
        role: notice
        explains: [no-gpu-visible, cpu-only-torch, shared-library-missing]
        cause: uv replaced the ROCm build of torch with a stock one.
        example: |
          - torch==2.9.1+rocm6.4
          + torch==2.10.0
      - text: Found no NVIDIA driver
        cause: The installed torch is a CUDA build.
        example: "RuntimeError: Found no NVIDIA driver on your system."
      - text: The NVIDIA driver on your system is too old
        cause: The installed torch is a CUDA build.
        example: "RuntimeError: The NVIDIA driver on your system is too old (found version 9010)."
      - behind: [no-gpu-visible, needs-cuda, extension-torch-mismatch, no-code-for-gpu]
        when: {torch_build: cuda}
        cause: The installed torch is a CUDA build.
      - behind: [extension-torch-mismatch]
        pattern: '\+rocm.*, but'
        when: {thing: requirement, have: '^[\d.]+(?:\+cu\d+|\+cpu)?$'}
        confidence: likely
        cause: "{file} goes with a ROCm torch, and the stock torch {have} has replaced that."

  - kind: cpu-only-torch
    confidence: certain
    cause: The installed torch was built without GPU support.
    fix: Install a ROCm build. For one, this prints a version and not None.
    command: python -c 'import torch; print(torch.version.hip)'
    forms:
      - text: Torch not compiled with CUDA enabled
        example: "AssertionError: Torch not compiled with CUDA enabled"
      - text: not linked with support for
        pattern: 'for cuda devices'
        example: "RuntimeError: PyTorch is not linked with support for cuda devices"
      - text: attribute '_cuda_
        pattern: 'AttributeError: (?:module .torch\._C.|.module. object) has no attribute ._cuda_(?:setDevice|getDevice|init)'
        example: "AttributeError: module 'torch._C' has no attribute '_cuda_setDevice'"
      - behind: [no-gpu-visible, needs-cuda]
        when: {torch_build: cpu}
      - text: without ATen_cuda library
        example: "RuntimeError: Cannot initialize CUDA without ATen_cuda library."
      - text: Unknown runtime environment
        pattern: 'Error: '
        confidence: likely
        cause: The torch that the build sees is not a ROCm build.
        fix: Install a ROCm build, and give pip --no-build-isolation so that it fetches no other. For one, this prints a version and not None.
        example: "RuntimeError: Unknown runtime environment"

  - kind: wrong-wheel-platform
    confidence: certain
    cause: The wheel was built for another Python version or platform.
    fix: Install it with the Python that its name gives (cp313 is 3.13), or build it for this one.
    command: python --version
    forms:
      - text: is not a supported wheel on this platform
        example: "ERROR: torch-2.6.0-cp313-cp313-linux_x86_64.whl is not a supported wheel on this platform."
      - text: with a matching
        pattern: 'no wheels with a matching (?:platform|Python)'
        example: "Because torch==2.6.0 has no wheels with a matching Python ABI tag, it cannot be used."
      - text: or wheel for the current platform
        example: "error: Distribution `torch==2.6.0` can't be installed because it doesn't have a source distribution or wheel for the current platform"
      - text: valid wheel filename
        cause: The wheel's file was renamed, and pip reads its tags from the name.
        fix: Give it back its name, with version, Python and platform.
        command: ""
        example: "ERROR: torch.whl is not a valid wheel filename."

  - kind: imported-from-source-tree
    confidence: likely
    cause: Python imported the torch directory of the source tree, not the installed package.
    fix: Run Python from another directory.
    command: cd ~
    forms:
      - text: Failed to load PyTorch C extensions
        example: "ImportError: Failed to load PyTorch C extensions:"
      - behind: [python-package-mismatch, install-incomplete, package-rocm-bug]
        pattern: 'ImportError|ModuleNotFoundError'
        when: {place: '^\S*/pytorch[\w.-]*/torch/__init__\.py'}
      - text: No module named
        pattern: "No module named '?torch\\.(?:_C|version)'?$"
        example: "ModuleNotFoundError: No module named 'torch._C'"

  - kind: rocblas-tensile-missing
    confidence: likely
    cause: The installed rocBLAS has no kernels for {gfx}.
    confirmed_by: {nearby: List of available TensileLibrary}
    check:
      command: rocminfo | grep -E '^ +Name:.* gfx'; find /opt /usr/lib* "$(python -c 'import site; print(site.getsitepackages()[0])')" -name 'TensileLibrary*gfx*.dat'
      shows: The command prints your GPUs' targets, and then the kernel files of each rocBLAS, which are named by target.
      outcomes:
        - sign: your card's target has no file
          fix: Install wheels or a rocBLAS that have it (for gfx906, AMD's up to ROCm 6.3, or Debian's), or build rocBLAS for this target. Rebuilding torch does not help.
          when: {nearby: for GPU arch|List of available TensileLibrary, gfx: ., integrated: "no"}
        - &hide_cpus_gpu
          sign: it lists a CPU's own GPU beside your card
          needs: {stray: ., integrated: "yes"}
          fix: Set ROCR_VISIBLE_DEVICES to the card's place in that list, counting from 0.
        - &run_as_sibling
          sign: your card's target is missing and its sibling's is there
          needs: {sibling: ., torch_fit: sibling|yes}
          fix: Set {siblings}.
        - sign: your card's target has a file
          fix: That rocBLAS is incomplete, or is not the one that was loaded. Unset ROCBLAS_TENSILE_LIBPATH, and install another build of it, such as AMD's.
    values: {gfx: this GPU}
    cases:
      - when: {rocm: pip, sibling: ^$}
        fix: ROCm from pip has these kernels in a package for each family of targets. Install torch and rocm[libraries] for {gfx}, in one command. This shows what is there.
        command: python -m pip list
      - &beside_a_card
        when: {sibling: ., integrated: "yes", cards: ^$}
        fix: >-
          That is a CPU's own GPU. If the machine has a card too, list only the card in ROCR_VISIBLE_DEVICES.
          Otherwise have it run the code of its sibling, {sibling}.
        command: export HSA_OVERRIDE_GFX_VERSION={override}
      - &as_sibling
        when: {sibling: .}
        fix: Have the card run the code of its sibling, {sibling}.
        fix_needs: {torch_fit: sibling|yes}
        command: export HSA_OVERRIDE_GFX_VERSION={override}
      - &newer_card
        when: {first_rocm: .}
        fix: Install wheels that have {gfx}, which AMD builds for from ROCm {first_rocm} on, or AMD's own for that one target.
        command: ""
    forms:
      - text: TensileLibrary
        pattern: "rocBLAS error: "
        unless: Permission denied
        example: "rocBLAS error: Cannot read /opt/rocm/lib/rocblas/library/TensileLibrary.dat: Illegal seek for GPU arch : gfx803"
      - text: Could not initialize Tensile
        unless: No devices found
        example: "rocBLAS error: Could not initialize Tensile library"
      - text: No such file or directory for GPU arch
        example: "No such file or directory for GPU arch : gfx1031"
      - text: TensileLibrary
        pattern: 'rocblas[/\\]library.*(?:No such file|not found)|Cannot read.*rocblas'
        example: "Cannot read /env/torch/lib/rocblas/library/TensileLibrary.dat: No such file or directory"
      - text: rocblas_status_arch_mismatch
        example: "RuntimeError: rocBLAS failed with rocblas_status_arch_mismatch"
      - text: No Tensile solution found
        example: "rocBLAS error: No Tensile solution found for { a_type: f16_r }"
      - behind: [unknown]
        pattern: '^rocBLAS error: .*(?:kernel|code object)'
        when: {complaint: absence}
        cause: The installed rocBLAS lacks a kernel that it needs for {gfx}.

  - kind: hipblaslt-unsupported-arch
    confidence: likely
    cause: PyTorch sent a matrix product to hipBLASLt, which does not support this GPU.
    fix: Have it use rocBLAS.
    command: export TORCH_BLAS_PREFER_HIPBLASLT=0
    cases:
      - when: {nearby: '_int_mm|_scaled_mm'}
        cause: torch._int_mm and torch._scaled_mm always call hipBLASLt, which has no kernels for {gfx}.
        fix: &dequantise >-
          Do without the int8 or fp8 product: dequantise to float16, or use a Triton kernel.
          TORCH_BLAS_PREFER_HIPBLASLT does not apply to those.
        command: ""
      - when: {lacks: hipBLASLt, line: rocblaslt error, nearby: hipblasLtMatmul}
        cause: >-
          hipBLASLt has no kernels for {gfx}. PyTorch sends other products to rocBLAS there, so this one
          is torch._int_mm or torch._scaled_mm, which always call hipBLASLt.
        fix: *dequantise
        command: ""
    otherwise:
      - cause: An operator called hipBLASLt although rocBLAS is preferred, and hipBLASLt has no kernel for it on {gfx}.
        fix: >-
          torch._int_mm and torch._scaled_mm always call it, so dequantise to float16 in their place. For a linear
          layer, set DISABLE_ADDMM_CUDA_LT=1, or take another release of torch.
        command: ""
    values: {gfx: this GPU}
    forms:
      - text: Attempting to use hipBLASLt
        unless: Overriding blas backend
        confidence: certain
        example: "RuntimeError: Attempting to use hipBLASLt on an unsupported architecture!"
      - text: rocblaslt error
        pattern: "TensileLibrary|Could not (?:load|initialize)"
        example: "rocblaslt error: Could not load /opt/rocm/lib/hipblaslt/library/TensileLibrary.dat"
      - text: HIPBLAS_STATUS_NOT_SUPPORTED
        pattern: hipblasLt
        cause: &no_kernel hipBLASLt has no kernel for this matrix product on this GPU.
        command: &no_hipblaslt export TORCH_BLAS_PREFER_HIPBLASLT=0 DISABLE_ADDMM_CUDA_LT=1
        example: "RuntimeError: CUDA error: HIPBLAS_STATUS_NOT_SUPPORTED when calling `hipblasLtMatmulAlgoGetHeuristic`"
      - text: HIPBLAS_STATUS_
        pattern: 'HIPBLAS_STATUS_NOT_SUPPORTED when calling|HIPBLAS_STATUS_\w+ when calling .?hipblasLt'
        unless: 'Warning|Will attempt to recover'
        role: symptom
        cause: *no_kernel
        command: *no_hipblaslt
        example: "RuntimeError: CUDA error: HIPBLAS_STATUS_NOT_SUPPORTED when calling `HIPBLAS_STATUS_NOT_SUPPORTED`"

  - kind: no-code-for-gpu
    confidence: likely
    cause: torch, or a library that it loads, holds no code for {gfx}.
    confirmed_by: {torch_fit: ^no$|sibling, overridden: "no"}
    fix: No setting helps. Install wheels that are built for this target, or build them.
    command: hipwright build --pin {pin} --gfx {gfx}
    fix_needs: {pin: .}
    otherwise:
      - fix: No setting helps. Install wheels that are built for this target, or build them with PYTORCH_ROCM_ARCH={gfx}.
        command: ""
    values: {gfx: this GPU}
    cases:
      - when: {nearby: 'kpack|hipErrorInvalid(?:Image|KernelFile)|kernel image is invalid|invalid kernel file', torch_fit: '^$|yes'}
        fix: >-
          Check that the wheel is one for this GPU. If it keeps its kernels in .kpack files, install the device package for
          your target, and remove any empty file, such as one for xnack, that is chosen in its place. This lists them.
        command: find "$(python -c 'import site; print(site.getsitepackages()[0])')" -name '*.kpack' -ls
      - when: {torch_fit: "yes"}
        cause: torch has code for {card}, so an extension or a library that it loads has none.
        fix: Run it again with this set, to see which kernel it is. Build that package again with PYTORCH_ROCM_ARCH={card}.
        command: export AMD_LOG_LEVEL=1 AMD_SERIALIZE_KERNEL=3
      - when: {line: '/(?P<owner>[\w-]+)/csrc/\S*\.(?:hip|cu)\b'}
        cause: "{owner} holds no code for the target that the GPU reports."
        fix: >-
          Build {owner} again for the target that this prints. If torch only runs with HSA_OVERRIDE_GFX_VERSION, keep that set,
          and build for the target that it names.
        command: rocminfo | grep -E '^ +Name:.* gfx'
      - *beside_a_card
      - *as_sibling
      - *newer_card
      - when: {gfx: ^$}
        check:
          command: rocminfo | grep -E '^ +Name:.* gfx'; python -c 'import torch; print(torch._C._cuda_getArchFlags())'
          shows: The command prints your GPUs' targets, and then those that torch has code for.
          outcomes:
            - sign: torch lacks your card's target
              fix: Install wheels that have it, which are newer ones for a recent card, or hipwright's for an old one.
            - *run_as_sibling
            - *hide_cpus_gpu
            - sign: torch has your card's target
              fix: >-
                An extension or one of ROCm's libraries lacks it, and AMD_LOG_LEVEL=1 shows which. Build that one for your target.
                If it compiles as it runs, as Triton does, correct the variable that names another target.
    forms:
      - text: hipErrorNoBinaryForGpu
        confidence: certain
        example: '"hipErrorNoBinaryForGpu: Unable to find code object for all current devices!"'
      - text: invalid device function
        example: "torch.AcceleratorError: HIP error: invalid device function"
      - text: hipErrorInvalidDeviceFunction
        example: "RuntimeError: HIP error: hipErrorInvalidDeviceFunction"
      - text: no kernel image is available
        confidence: certain
        example: "RuntimeError: HIP error: no kernel image is available for execution on the device"
      - text: No device code available
        confidence: certain
        example: "what():  No device code available for function: _Z4fillPf, for agent: gfx803"
      - text: No compatible code objects found
        confidence: certain
        example: ":1:hip_fatbin.cpp :691 : No compatible code objects found for: gfx1031"
      - text: HSA_STATUS_ERROR_INVALID_ISA
        example: "aborting with error : HSA_STATUS_ERROR_INVALID_ISA: The instruction set architecture is invalid."
      - text: device kernel image is invalid
        example: "RuntimeError: HIP error: device kernel image is invalid"
      - text: invalid kernel file
        example: "torch.AcceleratorError: CUDA error: invalid kernel file"
      - text: hipErrorInvalid
        pattern: 'hipErrorInvalid(?:Image|KernelFile)'
        example: "RuntimeError: HIP error: hipErrorInvalidImage"
      - text: Cannot find CO in the bundle
        confidence: certain
        example: ":1:hip_fatbin.cpp :270 : Cannot find CO in the bundle for ISA: amdgcn-amd-amdhsa--gfx1031"
      - text: kpack code objects
        pattern: 'Could not find'
        example: ":1:hip_fatbin.cpp :860 : Could not find device type specific kpack code objects"
      - text: shared object initialization failed
        role: symptom
        confidence: guess
        example: "RuntimeError: HIP error: shared object initialization failed"
      - text: hipErrorSharedObjectInitFailed
        role: symptom
        confidence: guess
        example: "RuntimeError: HIP error: hipErrorSharedObjectInitFailed"
      - text: Cannot find Symbol
        pattern: 'hip_\w+\.cpp'
        role: symptom
        confidence: guess
        cause: The code that HIP loaded lacks a kernel. It is not for {gfx}, or comgr's cache gave another library's compressed code.
        fix: Turn that cache off. If it still fails, install a build for this target.
        command: export AMD_COMGR_CACHE=0
        cases: []
        example: ":0:hip_global.cpp :110 : Cannot find Symbol with name: _Z4fillPf"
      - behind: [unknown]
        pattern: '(?:HIP|CUDA) error: (?:file|named symbol) not found'
        confidence: guess
        cause: One of ROCm's libraries asked HIP for a kernel that this installation does not have for {gfx}.
        fix: Run it again with this set, to see which file or kernel it is.
        command: export AMD_LOG_LEVEL=2
        cases: []
      - behind: [mixed-gpus]
        when: {cards: ., stray: ^$}
      - behind: [crash, crash-in-gpu-runtime, gpu-library-failure, gpu-memory-fault]
        when: {torch_fit: ^no$|sibling, overridden: "no"}
      - text: HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION
        cause: The GPU was given code for another target, as a wrong HSA_OVERRIDE_GFX_VERSION does.
        example: "aborting with error : HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION: The agent attempted to execute an illegal shader instruction."

  - kind: kfd-not-mapped
    confidence: likely
    cause: ROCm cannot reach the amdgpu driver. It is not loaded, or the container was not given /dev/kfd.
    fix: Give the container the GPU's devices. Outside a container, load amdgpu.
    command: docker run --device /dev/kfd --device /dev/dri --group-add video IMAGE
    confirmed_by: {kfd: missing|no-driver}
    cases:
      - when: {kfd: no-driver}
        fix: Load the driver. If that fails, `hipwright doctor` says what keeps it out.
        command: sudo modprobe amdgpu
      - when: {system: wsl}
        fix: WSL has no amdgpu driver. Install AMD's runtime for WSL, which goes through /dev/dxg, and put its libhsa-runtime64 in place of the one in torch/lib.
        command: ""
    forms:
      - text: /dev/kfd
        pattern: "(?i)no such file|not found|does not exist|nicht gefunden|Aucun fichier|Нет такого|没有那个"
        example: 'Error response from daemon: error gathering device information while adding custom device "/dev/kfd": no such file or directory'
      - text: ROCk module is NOT loaded
        command: sudo modprobe amdgpu
        example: "ROCk module is NOT loaded, possibly no GPU devices"
      - text: amdgpu not found in modules
        command: sudo modprobe amdgpu
        example: "ERROR:root:Driver not initialized (amdgpu not found in modules)"
      - text: DRIVER_NOT_LOADED
        command: sudo modprobe amdgpu
        example: "AmdSmiLibraryException: AMDSMI_STATUS_DRIVER_NOT_LOADED"
      - behind: [no-gpu-visible]
        when: {kfd: missing|no-driver}

  - kind: kfd-access
    confidence: certain
    cause: This user may not open the GPU's device files.
    fix: Join the groups that own them and log in again. A container needs --group-add for them.
    command: sudo usermod -aG render,video "$USER"
    forms:
      - text: /dev/kfd
        pattern: "(?i)permission denied|not permitted|Keine Berechtigung|Permission non|Отказано|权限不够"
        example: "Unable to open /dev/kfd read-write: Operation not permitted"
      - text: /dev/dri/render
        pattern: "(?i)permission denied"
        example: "failed to open /dev/dri/renderD128: Permission denied"
      - text: is not member of
        pattern: '"(?:video|render)" group'
        example: 'sam is not member of "render" group, the default DRM access group.'
        confidence: likely
      - behind: [no-gpu-visible]
        when: {kfd: denied}

  - kind: no-gpu-visible
    role: symptom
    confidence: certain
    cause: The program sees no GPU that it can use.
    fix: >-
      Check that torch is a ROCm build, that rocminfo lists the card, that you may open /dev/kfd,
      and that HIP_VISIBLE_DEVICES is not hiding it. This checks all four.
    command: hipwright doctor --only run
    cases:
      - when: {system: wsl}
        confidence: likely
        cause: WSL has no /dev/kfd, and the runtime that this torch brings knows no other way to the GPU.
        fix: In WSL, put the libhsa-runtime64 of AMD's runtime for WSL in place of the one in torch/lib.
        command: ""
    forms:
      - text: No HIP GPUs are available
        example: "RuntimeError: No HIP GPUs are available"
      - text: hipErrorNoDevice
        example: "RuntimeError: HIP error: hipErrorNoDevice"
      - text: error from hipGetDeviceCount
        example: "UserWarning: HIP initialization: Unexpected error from hipGetDeviceCount()."
      - text: no ROCm-capable device
        example: "HIP error: no ROCm-capable device is detected"
      - text: No devices found
        pattern: Tensile
        example: "rocBLAS error: Could not initialize Tensile host: No devices found"
      - text: No CUDA GPUs are available
        example: "RuntimeError: No CUDA GPUs are available"
      - text: Torch is not able to use GPU
        pattern: 'Error: Torch is not'
        example: "RuntimeError: Torch is not able to use GPU"
      - text: Failed to infer device type
        pattern: 'Error: Failed'
        example: "RuntimeError: Failed to infer device type"
      - text: 0 active drivers
        example: "RuntimeError: 0 active drivers ([]). There should only be one."
      - text: HSA_STATUS_ERROR_OUT_OF_RESOURCES
        before: 'rocminfo|hsa api call failure|hsa_init'
        example: |
          hsa api call failure at: rocminfo.cc:1100
          Call returned HSA_STATUS_ERROR_OUT_OF_RESOURCES
      - text: hsa_init
        pattern: '(?i)hsa_init(?:\(\))? failed'
        example: ":1:rocdevice.cpp :440 : hsa_init failed with 1008"
      - text: not supported in kfd
        example: "kfd kfd: amdgpu: OLAND not supported in kfd"
      - text: torch.cuda.is_available() is False
        pattern: 'Error: '
        example: "RuntimeError: Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False."

  - kind: wrong-device-index
    confidence: likely
    cause: The program asked for a GPU that is not among the visible ones.
    check:
      command: env | grep _VISIBLE_DEVICES; python -c 'import torch; print(torch.cuda.device_count())'
      shows: The command prints the variables that choose among the GPUs, and how many torch counts.
      outcomes:
        - {sign: several variables are set, fix: "Keep one, since each filters what another left."}
        - {sign: none is set and the count is 0, fix: "Uninstall the package amdsmi, by which torch counts."}
        - {sign: the count is what you expect, fix: "Ask for an index below it. The visible GPUs are numbered from 0."}
    cases:
      - when: {launcher: ray}
        cause: Ray sets one variable to choose each worker's GPU and the program another, and each filters what the other left.
        fix: Have Ray leave the variables alone.
        command: export RAY_EXPERIMENTAL_NOSET_HIP_VISIBLE_DEVICES=1 RAY_EXPERIMENTAL_NOSET_ROCR_VISIBLE_DEVICES=1
    forms:
      - text: invalid device ordinal
        example: "RuntimeError: HIP error: invalid device ordinal"
      - text: Invalid device id
        pattern: 'Error: '
        example: "AssertionError: Invalid device id"
      - text: _VISIBLE_DEVICES
        pattern: 'Error: .*(?:HIP|ROCR)_VISIBLE_DEVICES'
        cause: The variables that choose among the GPUs disagree, or the program takes only one of them.
        fix: Set only HIP_VISIBLE_DEVICES, to numbers that count from 0.
        command: unset ROCR_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES
        cases: []
        example: "RuntimeError: HIP_VISIBLE_DEVICES contains more devices than ROCR_VISIBLE_DEVICES"
      - text: Duplicate GPU detected
        cause: Two ranks took the same GPU.
        fix: Start no more ranks than there are GPUs, and have each call torch.cuda.set_device with its local rank. Under Ray or Slurm, see what this shows in each rank.
        command: env | grep _VISIBLE_DEVICES
        cases: []
        example: "Duplicate GPU detected : rank 1 and rank 0 both on CUDA device 3000"
      - behind: [no-gpu-visible]
        when: {hidden: "yes"}
        confidence: certain
        cause: The variables that choose among the GPUs leave none visible.
        fix: Unset them. To choose a card, set only ROCR_VISIBLE_DEVICES, which counts from 0.
        command: unset ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES
        cases: []
      - behind: [no-gpu-visible]
        when: {launcher: ray}

  - kind: pcie-atomics
    confidence: certain
    cause: The driver skipped the card, because its slot or the CPU has no PCIe atomics.
    fix: Put the card in a PCIe 3 slot that is wired to the CPU (Haswell, Ryzen or later).
    forms:
      - text: PCI rejects atomics
        example: "kfd kfd: amdgpu: skipped device 1002:67df, PCI rejects atomics 730<0"
      - text: atomics not enabled
        cause: A kernel needs PCIe atomics, and the card's slot or the CPU has none.
        example: ":1:rocvirtual.cpp :2900 : Pcie atomics not enabled, hostcall not supported"
      - text: cannot be performed in the present state
        role: symptom
        cause: HIP refused a kernel that needs PCIe atomics, in a slot without them.
        fix: Take a newer torch, most of whose kernels do without them, or put the card in a PCIe 3 slot that is wired to the CPU.
        confidence: likely
        example: "RuntimeError: HIP error: the operation cannot be performed in the present state"

  - kind: gpu-out-of-memory
    confidence: certain
    cause: The GPU ran out of memory.
    fix: Use a smaller batch or model, and look for other processes that hold the GPU.
    command: rocm-smi --showpids
    cases:
      - when: {place: scaled_dot_product_attention}
        fix: >-
          Attention takes memory by the square of the length where torch has no fused kernel for the GPU or the inputs. On a Radeon,
          TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL=1 turns more of those on. Otherwise use a smaller batch or a shorter sequence.
        command: ""
      - when: {integrated: "yes"}
        fix: A CPU's own GPU gets only a part of the machine's memory. Raise that part, in the firmware's settings or with Linux's ttm.pages_limit, or use a smaller batch or model.
        command: ""
    forms:
      - text: out of memory
        pattern: "(?:HIP|CUDA)(?: error:)? out of memory"
        example: "torch.OutOfMemoryError: HIP out of memory. Tried to allocate 2.00 GiB."
      - text: hipErrorOutOfMemory
        example: "RuntimeError: HIP error: hipErrorOutOfMemory"
      - text: OutOfMemoryError
        pattern: 'torch\.(?:cuda\.)?OutOfMemoryError: '
        example: "torch.OutOfMemoryError: Allocation on device"
      - text: out of memory
        pattern: '(?:hipMalloc|cudaMalloc|ROCm error|HIP failure)\b.*out of memory'
        example: "hipMalloc failed: out of memory"
      - text: HSA_STATUS_ERROR_OUT_OF_RESOURCES
        pattern: 'Available Free mem'
        example: "Aborting with error : HSA_STATUS_ERROR_OUT_OF_RESOURCES: Code: 0x1008 Available Free mem : 0 MB"

  - kind: kernel-assertion
    confidence: likely
    cause: A kernel's assertion failed, as it does when an index or a label is out of range.
    fix: >-
      Run the same inputs on the CPU, which names the value. Or run it again with this set, to see
      the Python line that started the kernel.
    command: export AMD_SERIALIZE_KERNEL=3 PYTHONFAULTHANDLER=1
    cases:
      - when: {nearby: 'nll_loss|cross_entropy|n_classes'}
        fix: Check that every label is from 0 to the number of classes less one, or is the loss's ignore_index. The same batch on the CPU names the one that is not.
        command: ""
      - when: {nearby: 'in embedding|indexSelect|srcSelectDimSize'}
        fix: Check that every index is below the size of its table, such as a token's id below the vocabulary's. The same batch on the CPU raises an IndexError.
        command: ""
      - when: {nearby: 'multinomial|probability tensor'}
        fix: Check the probabilities for NaN, infinity and negative values. They often come from an overflow in float16.
        command: ""
    otherwise:
      - fix: Run the same inputs on the CPU, which names the value. The kernel was started at the last line of Python's traceback.
        command: ""
    forms:
      - text: ssertion `
        pattern: '(?:Device-side a|thread: \[[\d,]+\] A)ssertion `(?P<condition>.*)[`\x27] failed'
        cause: "A kernel's assertion failed: {condition}"
        example: "IndexKernel.hip:94: operator(): Device-side assertion `index < sizes[i]' failed."
      - text: device-side assert triggered
        example: "RuntimeError: HIP error: device-side assert triggered"
      - text: HSA_STATUS_ERROR_EXCEPTION
        cause: &trap >-
          A kernel's assertion failed, as it does when an index or a label is out of range. On ROCm that
          ends the process with a trap, and prints no more than this.
        example: "aborting with error : HSA_STATUS_ERROR_EXCEPTION: An HSAIL operation resulted in a hardware exception. code: 0x1016"
      - text: a failed assertion or a trap
        cause: *trap
        example: "error: the simulated gfx906 has a failed assertion or a trap (0x2) in the kernel gather"

  - kind: invalid-launch
    confidence: certain
    cause: A kernel was launched with blocks of ({block}) threads, and was compiled for at most {bound}.
    fix: >-
      Take a newer release of the package that has this kernel, or make its launch and its __launch_bounds__ agree.
      If the block is twice the bound on an RDNA card, the host code takes a warp for 64 threads, and the card's has 32.
    forms:
      - text: are larger than launch bounds
        pattern: &bounds 'params \((?P<block>[\d, ]+)\) are larger than launch bounds \((?P<bound>\d+)'
        unless: please add
        example: ":1:hip_module.cpp:311 : Launch params (64, 4, 1) are larger than launch bounds (128) for kernel _Z4fillPf"
      # Some builds of HIP only warn, and launch the kernel.
      - text: are larger than launch bounds
        pattern: *bounds
        role: notice
        explains: [gpu-memory-fault, gpu-kernel-failure]
        example: "Launch params (512, 1, 1) are larger than launch bounds (256) for kernel _Z4fillPf please add __launch_bounds__"
      - text: invalid configuration argument
        pattern: '(?i)error'
        role: symptom
        confidence: likely
        cause: &grid HIP refused a kernel whose grid or block is empty, or larger than the GPU allows.
        fix: &sizes Check the inputs of the failed operator for an empty or a very large dimension, and split a large one. HIP allows 2^32 threads along an axis, far fewer than CUDA.
        example: "RuntimeError: HIP error: invalid configuration argument"
      - text: hipErrorInvalidConfiguration
        role: symptom
        confidence: likely
        cause: *grid
        fix: *sizes
        example: "RuntimeError: HIP error: hipErrorInvalidConfiguration"

  - kind: gpu-memory-fault
    role: symptom
    confidence: guess
    cause: A bug in one GPU kernel, of a package or of this release of ROCm's libraries, makes it access memory that it does not own.
    check:
      command: export AMD_SERIALIZE_KERNEL=3 AMD_LOG_LEVEL=3
      shows: Run it again with these set. The last ShaderName in the log is then the kernel that faults.
      outcomes:
        - sign: it is always the same kernel
          fix: Take another release of the package that has it, most often a newer one, or do without that operator.
        - sign: it is the program's very first kernel, and HSA_OVERRIDE_GFX_VERSION is set
          needs: {overridden: wrong, $HSA_OVERRIDE_GFX_VERSION: .}
          fix: Unset that, and install wheels for the card's own target.
        - sign: it is another kernel each time, or even a small program faults
          fix: Take the releases of Linux and of the GPU's firmware that AMD lists for this ROCm.
    forms:
      - text: Memory access fault by GPU
        example: "Memory access fault by GPU node-1 (Agent handle: 0x55d0) on address 0x7f00."
      - text: HSA_STATUS_ERROR_MEMORY_
        example: "aborting with error : HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION"
      - text: illegal memory access
        example: "RuntimeError: HIP error: an illegal memory access was encountered"
      - text: hipErrorIllegalAddress
        example: "RuntimeError: HIP error: hipErrorIllegalAddress"
      - text: page fault (src_id
        example: "amdgpu 0000:03:00.0: amdgpu: [gfxhub] page fault (src_id:0 ring:24 vmid:8 pasid:32770)"
      - text: GPU fault detected
        example: "amdgpu 0000:03:00.0: GPU fault detected: 146 0x0000480c"

  - kind: miopen-compiler-missing
    confidence: certain
    cause: Debian's MIOpen 6.4 compiles its kernels with {name}, which only the machine that built the package had.
    fix: >-
      Use `hipwright run`, whose Debian toolchain has a fix for this. Or keep torch away from MIOpen with
      torch.backends.cudnn.enabled = False, which makes convolutions slower.
    forms:
      - missing: program
        when: {name: '^/build/\S*miopen\S*/clang'}
        example: "sh: 1: /build/reproducible-path/miopen-6.4.3+dfsg/build/clang-21: not found"

  - kind: miopen-failure
    role: symptom
    confidence: certain
    cause: MIOpen failed to find, compile or run a kernel.
    fix: >-
      Its own messages, which MIOPEN_ENABLE_LOGGING=1 adds to, say why. To go on without it,
      set torch.backends.cudnn.enabled = False.
    cases:
      # MIOpen's own databases are no part of the cache, and a working run can miss them.
      - when: {nearby: '(?i)\.u[kf]?db\b|\.(?:cache|config)/miopen|lockfile|read-?only|permission denied|accessing SQLite|is locked|disk I/O|is malformed|no such (?:table|column)'}
        confidence: likely
        cause: MIOpen cannot use its kernel cache, which is damaged, read-only or shared by several processes.
        fix: Give it an empty cache on a local disk.
        command: export MIOPEN_USER_DB_PATH="$(mktemp -d)" MIOPEN_CUSTOM_CACHE_DIR="$(mktemp -d)"
      - when: {nearby: 'HIPRTC_ERROR|Code object build failed|\[(?:Compile|Build\w+)\]'}
        confidence: likely
        cause: MIOpen compiles its kernels as it runs, and its compiler, headers or kernel source do not work for this GPU in this installation.
        fix: &without_miopen Set torch.backends.cudnn.enabled = False to run without MIOpen, or take wheels with another release of ROCm.
      - when: {nearby: '(?i)no suitable algorithm|no (?:invoker|solver|solution)|EvaluateInvokers|cannot be executed due to'}
        confidence: likely
        cause: This release of MIOpen has no working algorithm for this convolution on this GPU.
        fix: *without_miopen
      - when: {nearby: 'BadParm|NotImplemented|Invalid (?:length|shape|dim)'}
        confidence: likely
        cause: This release of MIOpen refuses these shapes, most often for a dimension or a batch that is too large for it.
        fix: Split the batch, or set torch.backends.cudnn.enabled = False to run without MIOpen.
      - when: {line: miopenStatusUnknownError}
        confidence: guess
        cause: MIOpen compiles its kernels as it runs, and this status most often means that this installation cannot compile one for this GPU.
        fix: MIOPEN_LOG_LEVEL=5 shows the compiler's error. To go on without MIOpen, set torch.backends.cudnn.enabled = False.
      - when: {line: miopenStatusInternalError}
        confidence: guess
        cause: MIOpen failed inside, most often on a kernel cache that it cannot write, or else on a fault of this release with this GPU.
        fix: MIOPEN_LOG_LEVEL=5 shows which. To go on without MIOpen, set torch.backends.cudnn.enabled = False.
    forms:
      - text: MIOpen Error
        example: "MIOpen Error: sqlite_db.cpp:209: Internal error while accessing SQLite database"
      - text: "MIOpen(HIP): Error"
        unless: ValidateGcnAssembler
        example: "MIOpen(HIP): Error [Compile] naive_conv.cpp: HIPRTC_ERROR_COMPILATION (6)"
      - text: "miopen::Exception"
        example: "terminate called after throwing an instance of 'miopen::Exception'"
      - text: miopenStatus
        pattern: 'miopenStatus[A-Z]'
        unless: 'error: |miopenStatusSuccess'
        example: "RuntimeError: miopenStatusInternalError"

  - kind: numpy-abi
    confidence: certain
    cause: A module was compiled against another major version of NumPy than the installed one.
    fix: Install the NumPy that it was built with, most often 1.x, or build it again.
    command: python -m pip install 'numpy<2'
    forms:
      - text: compiled using NumPy 1.x
        example: "A module that was compiled using NumPy 1.x cannot be run in"
      - text: _ARRAY_API not found
        example: "AttributeError: _ARRAY_API not found"
      - text: numpy.dtype size changed
        pattern: ValueError
        example: "ValueError: numpy.dtype size changed, may indicate binary incompatibility."
      - text: multiarray failed to import
        confidence: likely
        example: "ImportError: numpy.core.multiarray failed to import"
      - text: module compiled against A
        command: python -m pip install --upgrade numpy
        cause: A module was compiled against a newer NumPy than the installed one.
        fix: Upgrade NumPy, or build the module again.
        pattern: API version
        example: "RuntimeError: module compiled against API version 0x10 but this version of numpy is 0xe"
      - text: Numpy is not available
        role: symptom
        confidence: likely
        example: "RuntimeError: Numpy is not available"

  - kind: glibcxx-version
    confidence: certain
    cause: The libstdc++ in use lacks {version}. It is older than the one that the code was built with.
    fix: Install a newer libstdc++, or run the code where it was built.
    cases:
      - when: {python: conda}
        fix: Update conda's libstdc++, or use a Python from outside conda.
        command: conda install -c conda-forge libstdcxx-ng
    forms:
      - text: GLIBCXX_3
        pattern: '(?P<version>GLIBCXX_[\d.]+)\W{1,3}not found'
        example: "ImportError: /env/lib/libstdc++.so.6: version `GLIBCXX_3.4.32' not found (required by libamdhip64.so)"
      - text: CXXABI_1
        pattern: '(?P<version>CXXABI_[\d.]+)\W{1,3}not found'
        example: "ImportError: /env/lib/libstdc++.so.6: version `CXXABI_1.3.15' not found"
      - missing: symbol
        when: {name: '@(?P<version>(?:GLIBCXX|CXXABI)_[\d.]+)'}
        example: "ld: libamdhip64.so: undefined reference to `std::condition_variable::wait@GLIBCXX_3.4.30'"

  - kind: glibc-version
    confidence: certain
    cause: The code needs {version}, and this system's C library is older.
    fix: Run it in the environment that it was built in, or build it on this distribution.
    command: ldd --version
    forms:
      - text: GLIBC_
        pattern: '(?P<version>GLIBC_[\w.]+)\W{1,3}not found'
        example: "ImportError: /lib/x86_64-linux-gnu/libm.so.6: version `GLIBC_2.43' not found"
      - missing: symbol
        when: {name: '@(?P<version>GLIBC_[\w.]+)'}
        cause: A library needs {version}, and the C library in use, often conda's, is older.
        fix: Link with the system's compiler, or install a newer sysroot.
        example: "ld: /opt/rocm/lib/libamdhip64.so: undefined reference to `dlopen@GLIBC_2.34'"

  - kind: executable-stack
    confidence: certain
    cause: "{library} asks for an executable stack, which glibc 2.41 and later refuse."
    fix: Clear that flag in the library's file.
    command: patchelf --clear-execstack path/to/{library}
    forms:
      - text: cannot enable executable stack
        pattern: "(?P<library>[\\w.+-]+): cannot enable"
        example: "ImportError: libamdhip64.so: cannot enable executable stack as shared object requires: Invalid argument"

  - kind: shm-too-small
    confidence: certain
    cause: /dev/shm is too small for the DataLoader's workers.
    fix: Give the container more shared memory, or use num_workers=0.
    command: docker run --shm-size 8G IMAGE
    forms:
      - text: "killed by signal: Bus error"
        confidence: likely
        example: "RuntimeError: DataLoader worker (pid 81) is killed by signal: Bus error."
      - text: insufficient shared memory
        example: "ERROR: Unexpected bus error encountered in worker. This might be caused by insufficient shared memory (shm)."
      - text: o space left on device
        pattern: "</torch_|shared memory|/dev/shm"
        example: "RuntimeError: unable to write to file </torch_81_1>: No space left on device (28)"
      - text: unable to write to file </torch_
        example: "RuntimeError: unable to write to file </torch_81_1>"

  - kind: rocm-runtime-lib-missing
    confidence: likely
    cause: ROCm's {name} is not installed, or not on the loader's path.
    confirmed_by: {installed: "no"}
    values: {stem: amdhip64}
    check:
      command: find /opt /usr/lib* "$(python -c 'import site; print(site.getsitepackages()[0])')" -iname lib{stem}.so\*
      shows: The command looks for that library in any version.
      outcomes:
        - sign: it finds {name}
          needs: {installed: "yes"}
          fix: Add its directory to LD_LIBRARY_PATH.
        - sign: it finds only another version
          needs: {other_version: .}
          fix: Take a build of the code for the installed ROCm. A link under the other name is not safe.
        - sign: it finds none
          when: {installed: "no"}
          fix: Install the package that has it, from the ROCm release that the code was built for. Where a wheel should have brought it, take another release of that wheel.
    cases:
      - when: {toolchain: .}
        fix: Add the package that has it to `system_packages` in the pin.
      - when: {directory: .}
        cause: The code asks for ROCm's {name} in {directory}, and it is not there.
        fix: >-
          LD_LIBRARY_PATH does not apply to a whole path. If this finds the library, set ROCM_PATH to its prefix, or link it into that
          directory, or take a release of the code that knows this ROCm's layout. If not, install its package.
        command: find /opt /usr/lib* "$(python -c 'import site; print(site.getsitepackages()[0])')" -name {name}\*
      - when: {rocm: hipwright}
        fix: The package hipwright-rocm has ROCm's libraries, and `import torch` loads them. Import torch first, and install the hipwright-rocm that goes with it.
        command: python -m pip check
      - when: {rocm: pip, system: ^$}
        fix: Install rocm[libraries] of the same release as torch. For a program that does not import torch first, add its directory to the path.
        command: export LD_LIBRARY_PATH="$(rocm-sdk path --root)/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
      - when: {name: '^libamdhip64\.so\.(?P<major>\d+)$', installed: ^$}
        cause: The code was built for ROCm {major}, whose {name} is not installed, or not on the loader's path.
    forms:
      - missing: library
        when: {stem: '^(?:roc|hip|amd|hsa|rccl|miopen|aotriton|hc_|mcwamp)', stage: load}
        example: "ImportError: libamdhip64.so.6: cannot open shared object file: No such file or directory"
      - text: .dll
        pattern: '(?i)(?:Error loading|Could not find module|Failed to load) \S*?(?P<name>(?:amdhip|amd_comgr|hip|roc|miopen|aotriton)[\w-]*\.dll)'
        fix: Install the ROCm release that the code was built for, and put its bin directory on PATH.
        example: "FileNotFoundError: Could not find module 'hiprtc0605.dll' (or one of its dependencies)."
      - text: cannot locate
        pattern: 'Error: cannot locate (?P<name>libamdhip64\S*)'
        example: "RuntimeError: cannot locate libamdhip64.so after attempted paths ['/opt/rocm/lib']"

  - kind: shared-library-missing
    role: symptom
    confidence: likely
    cause: "{name} is not installed, or not on the loader's path."
    confirmed_by: {installed: "no"}
    fix: Install the package that has it, or add its directory to LD_LIBRARY_PATH.
    command: apt-file search {name}
    forms:
      - missing: library
        when: {stage: load}
        pattern: 'Error|error while loading'
        cases:
          - when: {stem: '^(?:c10|torch)(?:_cpu|_python)?$'}
            cause: An extension was loaded before torch, whose {name} it needs.
            fix: Import torch first. For a program that is not Python, put torch's lib directory on LD_LIBRARY_PATH.
            command: ""
          - when: {package: ., system: ^$}
            fix: Install it (under `hipwright run`, with --apt), or add its directory to LD_LIBRARY_PATH. If this system has another version of it, take a build of the code for this system.
            command: sudo apt install {package}
        example: "ImportError: libopenblas.so.0: cannot open shared object file: No such file or directory"
      - text: WinError 1
        pattern: 'WinError (?:12[67]|193|1114)\](?:.*Error loading "(?:[^"]*[/\\])?(?P<name>[\w.+-]+)")?'
        unless: '(?i)[/\\"](?:amdhip|amd_comgr|hip|roc|miopen)[\w-]*\.dll'
        values: {name: a DLL}
        cause: Windows cannot load {name}, or a DLL that it needs.
        fix: &which_dll >-
          `dumpbin /dependents` lists what it needs. For one of ROCm's, install torch and ROCm from the same release. For msvcp140 or
          vcruntime140, install the Visual C++ runtime. libomp140 comes only with Visual Studio's C++ tools.
        command: ""
        example: "OSError: [WinError 126] The specified module could not be found. Error loading \"C:\\env\\torch\\lib\\shm.dll\""
      - text: or one of its dependencies)
        pattern: 'module .\S*?(?P<name>[\w.+-]+). \(or one'
        cause: Windows cannot load {name}, or a DLL that it needs.
        fix: *which_dll
        command: ""
        example: "FileNotFoundError: Could not find module 'C:/env/vision/_C.pyd' (or one of its dependencies)."
      - text: DLL load failed
        cause: Windows cannot load a DLL that this module needs.
        fix: *which_dll
        command: ""
        example: "ImportError: DLL load failed while importing _C: The specified module could not be found."

  - kind: cpu-instruction-missing
    role: symptom
    confidence: likely
    cause: The program ran an instruction that this CPU lacks, often AVX or AVX2.
    fix: Build it on this machine. This shows what the CPU has.
    command: grep -o 'avx[^ ]*' /proc/cpuinfo | sort -u
    forms:
      - text: Illegal instruction
        pattern: "(?:^|\\d )Illegal instruction(?: +\\(core dumped\\)|$)"
        example: Illegal instruction (core dumped)

  - kind: gpu-hang
    role: symptom
    confidence: certain
    cause: The GPU stopped answering, and the driver reset it.
    fix: The kernel's log says what hung. This also shows any HSA_OVERRIDE_GFX_VERSION, since code for another target can hang a GPU.
    command: sudo dmesg | grep amdgpu; env | grep HSA_OVERRIDE
    forms:
      - text: GPU Hang
        example: "HW Exception by GPU node-1 (Agent handle: 0x55d0) reason :GPU Hang"
      - text: GPU reset begin
        example: "amdgpu 0000:03:00.0: amdgpu: GPU reset begin!"
      - text: MES failed to respon
        example: "amdgpu 0000:03:00.0: amdgpu: MES failed to respond to msg=REMOVE_QUEUE"
      - text: qcm fence wait loop timeout
        example: "amdgpu: qcm fence wait loop timeout expired"
      - text: timeout, signaled seq
        example: "[drm:amdgpu_job_timedout [amdgpu]] *ERROR* ring sdma0 timeout, signaled seq=10, emitted seq=12"

  - kind: attention-unsupported-arch
    confidence: likely
    cause: The flash and memory-efficient attention kernels do not support this GPU.
    fix: >-
      Use PyTorch's math back end: call it within torch.nn.attention.sdpa_kernel(SDPBackend.MATH), or
      give the model attn_implementation="eager".
    cases:
      - when: {line: No available kernel, nearby: AOTRITON_ENABLE_EXPERIMENTAL}
        cause: torch takes its attention kernels for experimental on this GPU, and leaves them off.
        fix: Turn them on, or allow PyTorch's math back end for attention.
        command: export TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL=1
    forms:
      - text: only supports
        pattern: "Error: .*(?:FlashAttention|AOTriton|SDPA).* only supports"
        unless: head dimension|fp16|data type
        example: "RuntimeError: FlashAttention only supports AMD MI200 GPUs or newer."
      - text: No available kernel
        pattern: 'Error: No available kernel'
        cause: The program allows only fused attention kernels, and those do not support this GPU or these inputs. The warnings above say which.
        example: "RuntimeError: No available kernel. Aborting execution."
      - text: No operator found for
        pattern: 'memory_efficient_attention'
        cause: This xformers has no attention kernel for this GPU or these inputs.
        fix: Use PyTorch's own attention, or an xformers that was built for this torch and GPU.
        command: python -m xformers.info
        example: "NotImplementedError: No operator found for `memory_efficient_attention_forward` with inputs:"
