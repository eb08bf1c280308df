# Tool output from public reports, each with its source. The kinds and fixes are model-labelled.
# Some logs are shortened, or put together from what the report describes.
- source: https://github.com/ROCm/flash-attention/issues/37
  kind: library-unsupported-target
  fix: "Add yours to it"
  log: |
    10.47 torch.__version__  = 2.2.0.dev20231206+rocm5.7
    10.47 Traceback (most recent call last):
    10.47     validate_and_update_archs(archs)
    10.47   File "/src/flash-attention/setup.py", line 218, in validate_and_update_archs
    10.47     assert all(
    10.47 AssertionError: One of GPU archs of ['gfx908'] is invalid or not supported by Flash-Attention
- source: https://github.com/ROCm/TheRock/issues/4768
  kind: ck-unsupported-target
  fix: "export USE_FBGEMM_GENAI=0"
  log: |
    2026-06-05T18:29:09.1770208Z FAILED: caffe2/aten/src/ATen/CMakeFiles/fbgemm_genai.dir/__/__/__/third_party/fbgemm/fbgemm_gpu/experimental/gen_ai/src/quantize/ck_extensions/fp8_rowwise_grouped/kernels/fbgemm_genai_generated_fp8_rowwise_grouped_64x16x64x256.hip.o
    2026-06-05T18:29:09.1780208Z /work/pytorch/third_party/fbgemm/external//composable_kernel/include/ck/utility/amd_buffer_addressing.hpp:32:48: error: use of undeclared identifier 'CK_BUFFER_RESOURCE_3RD_DWORD'
    2026-06-05T18:29:09.1790208Z 2 errors generated when compiling for gfx1010.
    2026-06-05T18:29:11.0000000Z ninja: build stopped: subcommand failed.
- source: https://github.com/cupy/cupy/pull/9022
  kind: torch-rocm-version-mismatch
  fix: "pull request 9022"
  log: |
    Building wheels for collected packages: cupy
      building 'cupy.cuda.thrust' extension
      /opt/rocm/include/thrust/version.h:34:10: fatal error: cuda/version: No such file or directory
      compilation terminated.
      error: command '/usr/bin/g++' failed with exit code 1
      ERROR: Failed building wheel for cupy
- source: https://github.com/ROCm/TheRock/issues/1894
  kind: rocm-header-path
  fix: "rocm-sdk path --root"
  log: |
    running build_ext
    [1/12] /home/user/venv/lib/python3.12/site-packages/_rocm_sdk_core/bin/hipcc -c ext.hip -o ext.o
    FAILED: ext.o
    /home/user/venv/lib/python3.12/site-packages/torch/include/torch/headeronly/util/complex.h:9:10: fatal error: 'thrust/complex.h' file not found
        9 | #include <thrust/complex.h>
    1 error generated when compiling for gfx1151.
    ninja: build stopped: subcommand failed.
    RuntimeError: Error compiling objects for extension
- source: https://github.com/ROCm/TheRock/issues/474
  kind: two-rocm-installs
  fix: "Remove the package libhsa-runtime64-1"
  log: |
    FAILED: bin/c10_hip_HIPAssertionsTest_multiple_writes_from_same_block
    : && /usr/bin/c++ -O3 -rdynamic -Wl,-rpath-link,/usr/lib/x86_64-linux-gnu -Wl,--no-as-needed -o bin/c10_hip_HIPAssertionsTest_multiple_writes_from_same_block lib/libc10_hip.so lib/libc10.so && :
    /usr/bin/ld: /opt/rocm/lib/libamdhip64.so.6.5.25171: undefined reference to `hsa_amd_vmem_map@ROCR_1'
    collect2: error: ld returned 1 exit status
    ninja: build stopped: subcommand failed.
- source: https://github.com/ROCm/TheRock/issues/4353
  kind: rocm-smi-not-linked
  fix: "-lrocm_smi64"
  log: |
    FAILED: bin/ProcessGroupGlooTest
    /opt/rh/gcc-toolset-13/root/usr/libexec/gcc/x86_64-redhat-linux/13/ld: /work/pytorch/build/lib/libtorch_hip.so: undefined reference to `rsmi_init'
    collect2: error: ld returned 1 exit status
    ninja: build stopped: subcommand failed.
- source: https://github.com/ROCm/TheRock/issues/3466
  kind: clang-mangling
  fix: "-fclang-abi-compat=17"
  log: |
    Traceback (most recent call last):
      File "<string>", line 1, in <module>
      File "/home/user/venv/lib/python3.12/site-packages/torch/__init__.py", line 409, in <module>
        from torch._C import *  # noqa: F403
    ImportError: /home/user/venv/lib/python3.12/site-packages/torch/lib/libtorch_hip.so: undefined symbol: _ZNK2at10TensorBase14const_data_ptrIN3c104HalfELi0EEEPKT_v
- source: https://github.com/vllm-project/vllm/issues/24576
  kind: python-package-missing
  fix: "pip install /opt/rocm/share/amd_smi"
  log: |
    DEBUG 09-10 18:43:10 [__init__.py:52] TPU platform is not available because: No module named 'libtpu'
    DEBUG 09-10 18:43:10 [__init__.py:99] CUDA platform is not available because: NVML Shared Library Not Found
    DEBUG 09-10 18:43:10 [__init__.py:106] Checking if ROCm platform is available.
    DEBUG 09-10 18:43:10 [__init__.py:120] ROCm platform is not available because: No module named 'amdsmi'
    DEBUG 09-10 18:43:10 [__init__.py:146] XPU platform is not available because: No module named 'intel_extension_for_pytorch'
    INFO 09-10 18:43:10 [__init__.py:220] No platform detected, vLLM is running on UnspecifiedPlatform
    Traceback (most recent call last):
    RuntimeError: Failed to infer device type
- source: https://github.com/ROCm/rocBLAS/issues/1339
  kind: rocblas-tensile-missing
  fix: "HSA_OVERRIDE_GFX_VERSION=10.3.0"
  log: |
    Loading model
    Using device: cuda:0
    rocBLAS error: Cannot read /home/user/venv/lib/python3.12/site-packages/torch/lib/rocblas/library/TensileLibrary.dat: No such file or directory
    Aborted (core dumped)
- source: https://github.com/ROCm/TheRock/issues/7620
  kind: no-code-for-gpu
  fix: "remove any empty file"
  log: |
    Loading model
    Using device: cuda:0
    Traceback (most recent call last):
      File "<stdin>", line 5, in <module>
    torch.AcceleratorError: CUDA error: device kernel image is invalid
    Search for `hipErrorInvalidImage' in https://rocm.docs.amd.com/projects/HIP/en/latest/index.html for more information.
- source: https://github.com/pytorch/pytorch/issues/36312
  kind: torch-rocm-version-mismatch
  fix: "hipify it again"
  log: |
    relu_op.hip:55:39: error: conditional expression is ambiguous; 'const hip_impl::Scalar_accessor<float, Native_vec_, 0>' can be converted to 'float' and vice versa
- source: https://github.com/pytorch/pytorch/issues/100123
  kind: not-on-search-path
  fix: "export LIBRARY_PATH=/opt/rocm/rccl/lib"
  log: |
    lib/libgloo_hip.a  /opt/rocm/rccl/lib/librccl.so  lib/libc10.so  -lrccl  -ldl  -lrt && :
    /usr/bin/ld: não foi possível localizar -lrccl
    collect2: error: ld returned 1 exit status
- source: https://github.com/ROCm/pytorch/pull/1013
  kind: missing-cstdint
  fix: "Add `#include <mutex>`"
  log: |
    RoctracerActivityApi.h:163:8: error: mutex in namespace std does not name a type
    RoctracerActivityApi.h:26:1: note: std::mutex is defined in header <mutex>; did you forget to #include <mutex>?
- source: https://github.com/rocm-arch/python-pytorch-rocm/issues/38
  kind: torch-rocm-version-mismatch
  fix: "Correct that path in cmake/public/LoadHIP.cmake"
  log: |
    hip VERSION: 5.1.22140
    CMake Error at cmake/public/LoadHIP.cmake:147 (find_package):
      By not providing "Findrocrand.cmake" in CMAKE_MODULE_PATH this project has
    -- Configuring incomplete, errors occurred!
    See also "/tmp/makepkg/python-pytorch-rocm/src/pytorch-1.11.0-rocm/build/CMakeFiles/CMakeOutput.log".
- source: https://github.com/unslothai/unsloth/pull/7682
  kind: library-unsupported-target
  fix: "Use float16"
  log: |
    LLVM ERROR: Cannot select: intrinsic %llvm.amdgcn.fdot2.bf16.bf16
- source: https://github.com/Comfy-Org/comfy-kitchen/issues/92
  kind: hipblaslt-unsupported-arch
  fix: "dequantise"
  log: |
    rocblaslt error: Cannot read "/venv/lib/python3.12/site-packages/torch/lib/hipblaslt/library/TensileLibrary_lazy_gfx1030.dat": No such file or directory
    [ERROR] !!! Exception during processing !!! CUDA error: HIPBLAS_STATUS_INVALID_VALUE when calling `hipblasLtMatmulAlgoGetHeuristic( ltHandle, ...)`
- source: https://github.com/pytorch/pytorch/pull/173791
  kind: kernel-assertion
  fix: "Run the same inputs on the CPU"
  log: |
    :0:rocdevice.cpp :3580: 4165352498983 us: Callback: Queue 0x7186a0e00000 aborting with error : HSA_STATUS_ERROR_EXCEPTION: An HSAIL operation resulted in a hardware exception. code: 0x1016
- source: https://github.com/ROCm/apex/issues/29
  kind: hipify-mistranslated
  fix: "in parentheses"
  log: |
    error: expected '>'
    csrc/hip/welford.hip:935:40: note: to match this '<'
         hipLaunchKernelGGL( welford_kernel<scalar_t_0, accscalar_t, accscalar_t>, dim3(grid), dim3(block), 0, stream,
                                           ^
- source: https://github.com/ROCm/TheRock/issues/5177
  kind: package-rocm-bug
  fix: "newer revision"
  log: |
    Optional package hipsparselt not found
    ROCm is enabled.
    CMake Error at cmake/public/utils.cmake:123 (set):
      set given invalid arguments: FORCE specified without CACHE
    Call Stack (most recent call first):
      aten/src/ATen/CMakeLists.txt:212 (caffe2_update_option)
- source: https://github.com/ROCm/TheRock/issues/5178
  kind: ck-unsupported-target
  fix: "USE_ROCM_CK_SDPA=0"
  log: |
    [7996/8094] Linking CXX shared library lib/libtorch_hip.so
    FAILED: [code=1] lib/libtorch_hip.so
    /opt/rh/gcc-toolset-13/root/usr/libexec/gcc/x86_64-redhat-linux/13/ld: cannot find -lck_sdpa: No such file or directory
    collect2: error: ld returned 1 exit status
- source: https://github.com/unslothai/unsloth/issues/3526
  kind: library-loaded-twice
  fix: "Remove one of them"
  log: |
    [W1029 14:05:37.832849026 OperatorEntry.cpp:218] Warning: Warning only once for all operators,  other operators may also be overridden.
      Overriding a previously registered kernel for the same operator and the same dispatch key
      operator: quantized::embedding_bag_byte_unpack(Tensor weight) -> Tensor
        registered at /pytorch/aten/src/ATen/native/quantized/library.cpp:4
      dispatch key: CUDA
      previous kernel: registered at /pytorch/aten/src/ATen/native/quantized/cpu/qembeddingbag_unpack.cpp:265
           new kernel: registered at /build/python-pytorch/src/pytorch-rocm/aten/src/ATen/native/quantized/hip/EmbeddingBag.hip:566 (function operator())
    Key already registered with the same priority: CUDA
- source: https://github.com/patientx/ComfyUI-Zluda/issues/410
  kind: triton-compile-failure
  fix: "num_stages=1"
  log: |
    error: 'tt.load' op operation destroyed but still has uses
    LLVM ERROR: operation destroyed but still has uses
    Pipeline failed while executing TritonAMDGPUStreamPipeline
- source: https://github.com/sgl-project/sglang/pull/4049
  kind: triton-mismatch
  fix: "for the installed Triton"
  log: |
    assert options.num_stages != 0
    AssertionError
- source: https://github.com/vllm-project/vllm/pull/25518
  kind: torch-rocm-version-mismatch
  fix: "Take a newer ROCm"
  log: |
    /mnt/nvme5n1p1/wentao/vllm/cmake-build-release/csrc/rocm/attention.hip:131:33: error: use of undeclared identifier '__hip_fp8_e4m3'
      131 |   if constexpr (std::is_same<T, __hip_fp8_e4m3>::value) {
    4 errors generated when compiling for gfx942
- source: https://github.com/llvm/llvm-project/issues/63981
  kind: llvm-mismatch
  fix: "the clang of the ROCm"
  log: |
    /opt/rocm-5.4.3/include/hip/amd_detail/amd_hip_fp16.h:1520:21: error: use of undeclared identifier '__llvm_amdgcn_rcp_f16'
- source: https://github.com/AUTOMATIC1111/stable-diffusion-webui/issues/16518
  kind: download-missing
  fix: "without /nightly"
  log: |
    ERROR: HTTP error 403 while getting https://download.pytorch.org/whl/nightly/rocm5.7/torch-2.2.0.dev20231010%2Brocm5.7-cp310-cp310-linux_x86_64.whl (from https://download.pytorch.org/whl/nightly/rocm5.7/torch/)
- source: https://github.com/verl-project/verl/issues/161
  kind: wrong-device-index
  fix: "local rank"
  log: |
    torch.distributed.DistBackendError: NCCL error in: ../torch/csrc/distributed/c10d/NCCLUtils.hpp:275, invalid usage (run with NCCL_DEBUG=WARN for details), NCCL version 2.20.5
    ncclInvalidUsage: This usually reflects invalid usage of NCCL library.
    Last error:
    Duplicate GPU detected : rank 1 and rank 0 both on CUDA device 10
- source: https://github.com/pytorch/pytorch/issues/128313
  kind: rocm-not-found
  fix: "CMAKE_MODULE_PATH"
  log: |
    CMake Warning at cmake/public/LoadHIP.cmake:36 (find_package):
      Could not find a configuration file for package "HIP" that is compatible
      with requested version "1.0".

      The following configuration files were considered but not accepted:

        /usr/lib64/cmake/hip/hip-config.cmake, version: 6.0.0
- source: https://github.com/kyuz0/amd-strix-halo-vllm-toolboxes/issues/73
  kind: library-unsupported-target
  fix: "VLLM_ROCM_USE_AITER=0"
  log: |
    File "/opt/venv/lib64/python3.12/site-packages/aiter/ops/sampling.py", line 70, in top_k_top_p_sampling_from_probs
        return top_k_top_p_sampling_from_probs_core(
    AssertionError: One of GPU archs of ['gfx1151'] is invalid or not supported
- source: https://github.com/state-spaces/mamba/issues/412
  kind: install-incomplete
  fix: "from a clone"
  log: |
    with open(fin_path, encoding='utf-8') as fin:
          FileNotFoundError: [Errno 2] No such file or directory: '/tmp/pip-install-iy9acbtt/mamba-ssm_aae2c1df8bb54f62a59b41fd74fafbe0/csrc/selective_scan/selective_scan.cpp'

          torch.__version__  = 2.3.1+rocm6.0
- source: https://github.com/ROCm/TheRock/issues/3391
  kind: torch-rocm-version-mismatch
  fix: "turn off the feature"
  log: |
    fatal error: 'nccl_device.h' file not found
    #include <nccl_device.h>
- source: https://github.com/pytorch/pytorch/issues/60477
  kind: miopen-failure
  fix: "cudnn.enabled = False"
  log: |
    MIOpen(HIP): Warning [FindWinogradSolutions] /MIOpen/src/sqlite_db.cpp:109: open memvfs: unable to open database file
    RuntimeError: miopenStatusInternalError
- source: https://github.com/ROCm/legacy-rocm-build/issues/5747
  kind: driver-mismatch
  fix: "amdgpu_firmware_info"
  log: |
    AMD arch: gfx1151
    Memory access fault by GPU node-1 (Agent handle: 0x150e85c0) on address 0x7fdb980a6000. Reason: Page not present or supervisor privilege.
- source: https://github.com/oobabooga/textgen/issues/5556
  kind: rocm-runtime-lib-missing
  fix: "the ROCm release that the code was built for"
  log: |
    ImportError: libamdhip64.so.5: cannot open shared object file: No such file or directory
- source: https://github.com/numz/ComfyUI-SeedVR2_VideoUpscaler/pull/276
  kind: needs-cuda
  fix: "avoids it on ROCm"
  log: |
    RuntimeError: cudnn_convolution: ATen not compiled with cuDNN support
- source: https://github.com/easydiffusion/easydiffusion/issues/1603
  kind: extension-torch-mismatch
  fix: "uninstall it"
  log: |
    03:16:35.755 WARNING cuda:0 WARNING[XFORMERS]: xFormers can't load C++/CUDA extensions. xFormers was built for:
        PyTorch 2.0.1+cu118 with CUDA 1108 (you have 2.0.1+rocm5.4.2)
        Python  3.8.17 (you have 3.8.5)
- source: https://github.com/linkedin/Liger-Kernel/issues/231
  kind: invalid-launch
  fix: "at most 16 warps"
  log: |
    RuntimeError: Triton Error [HIP]:  Code: 1, Messsage: invalid argument
- source: https://github.com/jrcichra/rocm-pytorch-gfx803/issues/4
  kind: imported-from-source-tree
  fix: "another directory"
  log: |
    File "/var/lib/jenkins/pytorch/torch/__init__.py", line 201, in <module>
        from torch._C import _initExtension
    ImportError: cannot import name '_initExtension'
- source: https://github.com/ROCm/TheRock/issues/1309
  kind: shared-library-missing
  fix: "libomp140"
  log: |
    OSError: [WinError 126] The specified module could not be found. Error loading "C:\venv\Lib\site-packages\torch\lib\shm.dll" or one of its dependencies.
- source: https://github.com/xuhuisheng/rocm-gfx803/issues/26
  kind: bundled-library-mismatch
  fix: "includes LAPACK"
  log: |
    ImportError: /home/fran/.local/lib/python3.8/site-packages/torch/lib/libtorch_cpu.so: undefined symbol: zgetrs_
- source: https://github.com/AUTOMATIC1111/stable-diffusion-webui/issues/13534
  kind: rocblas-tensile-missing
  fix: "Install wheels or a rocBLAS that have it"
  log: |
    rocBLAS error: Cannot read /home/username/AI/stable-diffusion-webui/venv/lib/python3.10/site-packages/torch/lib/rocblas/library/TensileLibrary.dat: No such file or directory for GPU arch : gfx1101
- source: https://github.com/facebookresearch/xformers/issues/1311
  kind: python-package-missing
  fix: "take an index that has xformers"
  log: |
    Looking in indexes: https://download.pytorch.org/whl/rocm6.4
    ERROR: Could not find a version that satisfies the requirement xformers (from versions: none)
    ERROR: No matching distribution found for xformers
- source: https://github.com/ROCm/legacy-rocm-build/issues/1269
  kind: no-code-for-gpu
  fix: "one of ROCm's libraries lacks it"
  log: |
    /src/external/hip-on-vdi/rocclr/hip_code_object.cpp:120: guarantee(false && "hipErrorNoBinaryForGpu: Coudn't find binary for current devices!")
    Aborted (core dumped)
- source: https://github.com/patientx-cfz/comfyui-rocm/issues/59
  kind: python-package-missing
  fix: "Correct the index's address"
  log: |
    cmd.exe : ERROR: Could not find a version that satisfies the requirement rocm[devel,libraries] (from versions: none)
    In Zeile:1 Zeichen:23
    + ... LOGGED='1'; & cmd /c 'H:\stable\comfyui-rocm\install.bat' --debug 2>& ...
    +                 ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        + CategoryInfo          : NotSpecified: (ERROR: Could no...versions: none):String) [], RemoteException
        + FullyQualifiedErrorId : NativeCommandError

    ERROR: No matching distribution found for rocm[devel,libraries]
- source: https://github.com/aqarooni02/Comfyui-AMD-Windows-Install-Script/issues/1
  kind: python-package-missing
  fix: "--index-url https://rocm.nightlies.amd.com/v2/gfx120X-all/ torch"
  log: |
    Installing ROCm PyTorch...
    Looking in indexes: https://rocm.nightlies.amd.com/v2/gfx120X-all/
    ERROR: Could not find a version that satisfies the requirement torch (from versions: none)
    ERROR: No matching distribution found for torch
- source: https://github.com/Looong01/pyg-rocm-build/issues/6
  kind: download-corrupt
  fix: "Fetching the same file again does not help"
  log: |
    ERROR: torch-sparse has an invalid wheel, torch-sparse has an invalid wheel, could not read 'torch_sparse-0.6.18.dist-info/WHEEL' file: KeyError("There is no item named 'torch_sparse-0.6.18.dist-info/WHEEL' in the archive")
- source: https://github.com/pytorch/pytorch/issues/188561
  kind: rocm-runtime-lib-missing
  fix: "Add its directory to LD_LIBRARY_PATH"
  log: |
    ImportError: librocm_sysdeps_liblzma.so.5: cannot open shared object file: No such file or directory
      File ".../torch/__init__.py", line 468, in <module>
        from torch._C import *
- source: https://github.com/vllm-project/vllm/pull/32497
  kind: collective-failure
  fix: "diagnose that log"
  log: |
    RuntimeError: NCCL error: invalid usage
- source: https://github.com/ROCm/apex/issues/102
  kind: hipify-not-run
  fix: "Take a newer torch"
  log: |
    In file included from /public/home/apex-master/apex/contrib/csrc/optimizers/multi_tensor_distopt_adam_kernel.hip:12:
    In file included from /public/home/apex-master/csrc/multi_tensor_apply.cuh:3:
    /public/home/.conda/envs/my_env/lib/python3.8/site-packages/torch/include/ATen/cuda/CUDAContext.h:5:10: fatal error: 'cuda_runtime_api.h' file not found
    #include <cuda_runtime_api.h>
             ^~~~~~~~~~~~~~~~~~~~
    1 error generated when compiling for gfx803.
    error: command '/public/software/compiler/rocm/rocm-4.0.1/bin/hipcc' failed with exit code 1
- source: https://github.com/Comfy-Org/ComfyUI/issues/14195
  kind: wrong-python
  fix: "Make the environment again"
  log: |
    Fatal error in launcher: Unable to create process using '"D:\a\ComfyUI\python_embeded\python.exe"  "C:\ai-image-gen\ComfyUI_windows_portable\python_embeded\Scripts\offload-arch.exe" ': El sistema no puede encontrar el archivo especificado.

    [WARNING] offload-arch failed with return code 1
    [stderr]
    Windows fatal exception: access violation

    Stack (most recent call first):
      File "C:\ai-image-gen\ComfyUI_windows_portable\python_embeded\Lib\site-packages\torch\cuda\__init__.py", line 182 in is_available
- source: https://github.com/guinmoon/rocm7_builds/issues/10
  kind: torch-rocm-version-mismatch
  fix: "This build of ROCm's packages is faulty"
  log: |
    Traceback (most recent call last):
      File "<frozen runpy>", line 198, in _run_module_as_main
      File "<frozen runpy>", line 88, in _run_code
      File "C:\Users\ai\ComfyUIPortable\python_embeded\Scripts\offload-arch.exe\__main__.py", line 5, in <module>
      File "C:\Users\ai\ComfyUIPortable\python_embeded\Lib\site-packages\rocm_sdk_core\_cli.py", line 130, in offload_arch
        _exec("lib/llvm/bin/offload-arch")
      File "C:\Users\ai\ComfyUIPortable\python_embeded\Lib\site-packages\rocm_sdk_core\_cli.py", line 78, in _exec
        os.execv(full_path, [str(full_path)] + sys.argv[1:])
    FileNotFoundError: [Errno 2] No such file or directory
    [WARNING] offload-arch failed with return code 1
- source: https://github.com/pytorch/pytorch/issues/97074
  kind: gpu-memory-fault
  fix: "always the same kernel"
  log: |
    number of parameters: 10.65M
    using fused AdamW: True
    step 0: train loss 4.2862, val loss 4.2811
    Memory access fault by GPU node-1 (Agent handle: 0x55e92f082620) on address (nil). Reason: Page not present or supervisor privilege.
    Aborted (core dumped)
- source: https://github.com/ROCm/pytorch/pull/1828
  kind: package-rocm-bug
  fix: "Take a newer torch"
  log: |
    NotImplementedError: aten::miopen_batch_norm: attempted to run this operator with Meta tensors, but there was no fake impl or Meta kernel registered.
- source: https://github.com/justxi/rocm/issues/184
  kind: rocblas-tensile-missing
  fix: "install another build of it, such as AMD's"
  log: |
    rocBLAS error: Tensile solution found, but kernel not found in any loaded module
