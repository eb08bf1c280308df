# Tool output from public reports, each with its source, collected after the rules were frozen.
# Tracebacks and long paths are shortened. The kinds are model-labelled by the cause, before the
# scoring. One that starts with "other-" is a cause that no rule has.
- source: https://github.com/invoke-ai/InvokeAI/issues/5738
  kind: pcie-atomics
  log: |
    RuntimeError: HIP error: the operation cannot be performed in the present state
- source: https://github.com/SociallyIneptWeeb/AICoverGen/issues/126
  kind: pip-replaced-torch
  log: |
    RuntimeError: Found no NVIDIA driver on your system. Please check that you have an NVIDIA GPU..
- source: https://github.com/vladmandic/sdnext/issues/1376
  kind: libstdcxx-headers-missing
  log: |
    MIOpen(HIP): Error [Compile] 'hiprtcCompileProgram(prog.get(), c_options.size(), c_options.data())' naive_conv.cpp: HIPRTC_ERROR_COMPILATION (6)
    MIOpen(HIP): Error [BuildHip] HIPRTC status = HIPRTC_ERROR_COMPILATION (6), source file: naive_conv.cpp
    MIOpen(HIP): Warning [BuildHip] /tmp/comgr-bafe6d/input/naive_conv.cpp:39:10: fatal error: 'limits' file not found
    #include <limits> // std::numeric_limits
             ^~~~~~~~
    1 error generated when compiling for gfx1030.
    terminate called after throwing an instance of 'miopen::Exception'
    Aborted (core dumped)
- source: https://github.com/pytorch/vision/issues/3658
  kind: rocm-package-missing
  log: |
    ptamd/lib/python3.8/site-packages/torch/include/c10/util/complex.h:9:10: fatal error: 'thrust/complex.h' file not found
    #include <thrust/complex.h>
           ^~~~~~~~~~~~~~~~~~
    1 error generated when compiling for gfx803.
- source: https://github.com/xuhuisheng/rocm-gfx803/issues/23
  kind: extension-torch-mismatch
  log: |
      File "/usr/local/lib/python3.8/dist-packages/torchaudio/_extension.py", line 51, in _load_lib
        torch.ops.load_library(path)
      File "/usr/lib/python3.8/ctypes/__init__.py", line 373, in __init__
        self._handle = _dlopen(self._name, mode)
      OSError: libc10_cuda.so: cannot open shared object file: No such file or directory
- source: https://github.com/pytorch/audio/issues/3451
  kind: torch-rocm-version-mismatch # It looks for an installed rocRAND at the path of an older ROCm.
  log: |
    CMake Error at cmake/LoadHIP.cmake:138 (find_package):
      By not providing "Findrocrand.cmake" in CMAKE_MODULE_PATH this project has
      asked CMake to find a package configuration file provided by "rocrand", but
      CMake did not find one.

      Could not find a package configuration file provided by "rocrand" with any
      of the following names:

        rocrandConfig.cmake
        rocrand-config.cmake
- source: https://github.com/Dao-AILab/flash-attention/issues/205
  kind: needs-cuda
  log: |
    error: subprocess-exited-with-error
          Traceback (most recent call last):
              raise_if_cuda_home_none("flash_attn")
          RuntimeError: flash_attn was requested, but nvcc was not found.  Are you sure your environment has nvcc available?
          torch.__version__  = 1.13.1+rocm5.2
- source: https://github.com/ROCm/bitsandbytes/issues/30
  kind: extension-binary-missing
  log: |
    Could not find the bitsandbytes CUDA binary at PosixPath('/opt/conda/envs/diff/lib/python3.10/site-packages/bitsandbytes/libbitsandbytes_hip_nohipblaslt.so')
    Could not load bitsandbytes native library: /opt/conda/envs/diff/lib/python3.10/site-packages/bitsandbytes/libbitsandbytes_cpu.so: cannot open shared object file: No such file or directory
    Traceback (most recent call last):
    OSError: /opt/conda/envs/diff/lib/python3.10/site-packages/bitsandbytes/libbitsandbytes_cpu.so: cannot open shared object file: No such file or directory
- source: https://github.com/comfyanonymous/ComfyUI_bitsandbytes_NF4/issues/1
  kind: extension-binary-missing
  log: |
    Could not find the bitsandbytes CUDA binary at PosixPath('/home/username/Git/ComfyUI/venv/bitsandbytes/libbitsandbytes_rocm61.so')
    Could not load bitsandbytes native library: /home/username/Git/ComfyUI/venv/bitsandbytes/libbitsandbytes_cpu.so: cannot open shared object file: No such file or directory
    Traceback (most recent call last):
- source: https://github.com/bitsandbytes-foundation/bitsandbytes/issues/1519
  kind: undefined-symbol # The branch does not instantiate that kernel.
  log: |
    Could not load bitsandbytes native library: /Apps/Applications/llm-finetune/bitsandbytes/bitsandbytes/libbitsandbytes_rocm63.so: undefined symbol: _Z36__device_stub__kOptimizer32bit1StateI12hip_bfloat16Li2EEvPT_S2_PfS3_ffffffiffbi. If you use Intel CPU or XPU, please pip install intel_extension_for_pytorch
    Traceback (most recent call last):
- source: https://github.com/Comfy-Org/ComfyUI/issues/14931
  kind: crash-in-gpu-runtime
  log: |
    Crash chain (most recent call first):
      torch/cuda/__init__.py, line 182 → is_available()
      comfy_kitchen/backends/cuda/__init__.py, line 1912 → _register()

    Windows fatal exception: access violation
- source: https://github.com/ROCm/pytorch/issues/258
  kind: compiler-crash
  log: |
    Stack dump:
    0.	Program arguments: /opt/rocm/hcc/bin/llc -O2 -mtriple amdgcn--amdhsa-amdgiz -mcpu=gfx900 -filetype=obj -o /tmp/tmp.RG3wASxAM4/caffe2_hip_generated_ReduceOpsKernel.cu.kernel.bc-gfx900.isabin
    /opt/rocm/hcc/bin/llc(_ZN4llvm3sys15PrintStackTraceERNS_11raw_ostreamE+0x2a)[0x15554ba]
- source: https://github.com/AUTOMATIC1111/stable-diffusion-webui/issues/13534
  kind: rocblas-tensile-missing
  log: |
    rocBLAS error: Cannot read /home/username/AI/stable-diffusion-webui/venv/lib/python3.10/site-packages/torch/lib/rocblas/library/TensileLibrary.dat: No such file or directory for GPU arch : gfx1101
- source: https://github.com/ROCm/pytorch/issues/889
  kind: hipify-not-run # The JIT path does not hipify the extension's header.
  log: |
    In file included from /home/aiscuser/.local/lib/python3.6/site-packages/deepspeed/ops/csrc/adam/multi_tensor_adam.hip:16:
    In file included from /home/aiscuser/.local/lib/python3.6/site-packages/deepspeed/ops/csrc/adam/multi_tensor_apply.cuh:8:
    /opt/conda/lib/python3.6/site-packages/torch/include/ATen/cuda/CUDAContext.h:5:10: fatal error: 'cuda_runtime_api.h' file not found
    #include <cuda_runtime_api.h>
             ^~~~~~~~~~~~~~~~~~~~
    1 error generated when compiling for gfx1030.
    ninja: build stopped: subcommand failed.
- source: https://github.com/nixified-ai/flake/issues/13
  kind: other-hiprtc-gets-no-target
  log: |
    MIOpen(HIP): Error [Compile] 'hiprtcCompileProgram(prog.get(), c_options.size(), c_options.data())' naive_conv.cpp: HIPRTC_ERROR_COMPILATION (6)
    MIOpen(HIP): Error [BuildHip] HIPRTC status = HIPRTC_ERROR_COMPILATION (6), source file: naive_conv.cpp
    MIOpen(HIP): Warning [BuildHip] hip runtime failed to load.
    Error: Please provide architecture for which code is to be generated.
    terminate called after throwing an instance of 'miopen::Exception'
- source: https://github.com/rocm-arch/python-pytorch-rocm/issues/5
  kind: hipify-not-run
  log: |
    FAILED: caffe2/CMakeFiles/torch_hip.dir/utils/math/torch_hip_generated_broadcast.cu.o
    In file included from /home/USERNAME/python-pytorch-rocm/src/pytorch-1.6.0-rocm/caffe2/utils/math/broadcast.cu:3:
    /home/USERNAME/python-pytorch-rocm/src/pytorch-1.6.0-rocm/caffe2/core/common_gpu.h:5:10: fatal error: 'cuda.h' file not found
    #include <cuda.h>
             ^~~~~~~~
    1 error generated when compiling for host.
    CMake Error at torch_hip_generated_broadcast.cu.o.cmake:138 (message):
- source: https://github.com/rocm-arch/rocm-arch/issues/135
  kind: llvm-mismatch
  log: |
    :CommandLine Error: Option 'disable-symbolication' registered more than once!
- source: https://github.com/pytorch/pytorch/issues/9219
  kind: hipify-not-run
  log: |
    In file included from /home/thomas/code/pytorch/aten/src/THC/THCSleep.cu:1:
    In file included from /home/thomas/code/pytorch/aten/src/THC/THCSleep.h:4:
    /home/thomas/code/pytorch/build/caffe2/aten/src/THC/THCGeneral.h:13:10: fatal error: 'cuda_runtime.h' file not found
    #include "cuda_runtime.h"
             ^~~~~~~~~~~~~~~~
- source: https://github.com/vllm-project/vllm/pull/38750
  kind: undefined-symbol # The file that defines it is not built for ROCm.
  log: |
    Failed to import from vllm._C with ImportError('/projects/ROCm/vllm_upstream/vllm/_C.abi3.so: undefined symbol: _Z28silu_and_mul_per_block_quantRN2at6TensorERKS0_S1_lSt8optionalIS0_Eb')
- source: https://github.com/ROCm/rocm-libraries/issues/4547
  kind: ck-unsupported-target # Composable Kernel was built for gfx1030, which has no such instances.
  log: |
    Traceback (most recent call last):
        from torch._C import *  # noqa: F403
    ImportError: /opt/rocm-7.2.0/lib/libMIOpen.so.1: undefined symbol: _ZN2ck16tensor_operation6device8instance59add_device_conv2d_bwd_data_xdl_nhwc_kyxc_nhwk_f16_instancesERSt6vectorISt10unique_ptrINS1_17DeviceConvBwdDataILi2ENS_13tensor_layout11convolution4NHWCENS7_4KYXCENS7_4NHWKEDF16_DF16_DF16_NS0_12element_wise11PassThroughESC_SC_EESt14default_deleteISD_EESaISG_EE
- source: https://github.com/ROCm/pytorch/issues/2901
  kind: rocm-smi-not-linked
  log: |
    Traceback (most recent call last):
        from torch._C import *  # noqa: F403
    ImportError: /home/richard/pytorch-build/rocm-pytorch/torch/lib/libtorch_hip.so: undefined symbol: rsmi_init
- source: https://github.com/ROCm/legacy-rocm-build/issues/2536
  kind: no-code-for-gpu
  log: |
    RuntimeError: HIP error: invalid device function
- source: https://github.com/pytorch/pytorch/issues/164346
  kind: no-code-for-gpu
  log: |
    HIP error: invalid device function
- source: https://github.com/pytorch/pytorch/issues/118233
  kind: python-package-missing
  log: |
    Processing ./torch-2.2.0+rocm5.7-cp38-cp38-linux_x86_64.whl
    ERROR: Could not find a version that satisfies the requirement pytorch-triton-rocm==2.2.0 (from torch==2.2.0+rocm5.7) (from versions: 0.0.1, 0.0.2, 2.0.2, 2.1.0)
    ERROR: No matching distribution found for pytorch-triton-rocm==2.2.0 (from torch==2.2.0+rocm5.7)
- source: https://github.com/ROCm/legacy-rocm-build/issues/5461
  kind: wrong-wheel-platform
  log: |
    ERROR: torch-2.6.0+rocm6.4.2.git76481f7c-cp312-cp312-linux_x86_64.whl is not a supported wheel on this platform.
- source: https://github.com/aqarooni02/Comfyui-AMD-Windows-Install-Script/issues/1
  kind: python-version-unsupported
  log: |
    Installing Python 3.14.0.
    Installing ROCm PyTorch...
    ERROR: Could not find a version that satisfies the requirement torch (from versions: none)
    ERROR: No matching distribution found for torch
- source: https://github.com/ModelCloud/GPTQModel/issues/1222
  kind: needs-cuda
  log: |
    clang: error: unsupported option '--expt-relaxed-constexpr'
    clang: error: unsupported option '--expt-extended-lambda'
    clang: error: unsupported option '--use_fast_math'
    error: command '/opt/rocm-6.1.0/bin/hipcc' failed with exit code 1
- source: https://github.com/pytorch/pytorch/issues/108404
  kind: pcie-atomics
  log: |
    Traceback (most recent call last):
        nonzero_finite_vals = torch.masked_select(
    RuntimeError: HIP error: the operation cannot be performed in the present state
- source: https://github.com/ROCm/legacy-rocm-build/issues/1572
  kind: other-miopen-names-a-feature-that-gfx900-lacks
  log: |
    MIOpen(HIP): Error [SetIsaName] 'amd_comgr_action_info_set_isa_name(handle, isa.c_str())' amdgcn-amd-amdhsa--gfx900:sramecc-:xnack-: INVALID_ARGUMENT (2)
    MIOpen(HIP): Error [BuildOcl] comgr status = INVALID_ARGUMENT (2)
    MIOpen Error: /MIOpen/src/hipoc/hipoc_program.cpp:286: Code object build failed. Source: MIOpenIm2d2Col.cl
    Traceback (most recent call last):
- source: https://github.com/cupy/cupy/issues/4218
  kind: extension-binary-missing
  log: |
    ModuleNotFoundError: No module named 'cupy.cuda.cub'
