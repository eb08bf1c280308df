# Tool output from public reports, each with its source, collected after the code was frozen.
# The logs are excerpts. `cause` and `fix` are the thread's. They and `kinds`, the kinds that
# would name that cause, were model-labelled before the scoring, without sight of the rules.
# `given_cause` and `given_fix` are that model's judgements afterwards.
# This sample is spent: rules have been changed for it, so scoring it again gives too high a figure.
- source: https://github.com/vllm-project/vllm/pull/1313
  cause: The source needs a bfloat16 header that ROCm 5.6 lacks and 5.7 has.
  fix: Build with ROCm 5.7 and a torch for it.
  kinds: [torch-rocm-version-mismatch]
  given_fix: works
  log: |
    In file included from csrc/attention/attention_kernels.hip:23:
        In file included from csrc/attention/attention_dtypes_hip.h:7:
        In file included from csrc/attention/dtype_bfloat16_hip.cuh:29:
        /opt/rocm-5.6.0/include/hip/hip_bf16.h:30:10: fatal error: 'hip/amd_detail/amd_hip_bf16.h' file not found
        #include <hip/amd_detail/amd_hip_bf16.h>
                 ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        1 error generated when compiling for gfx1030.
        error: command '/opt/rocm-5.6.0/bin/hipcc' failed with exit code 1
- source: https://github.com/AUTOMATIC1111/stable-diffusion-webui/issues/13534
  cause: The wheel's rocBLAS has no kernels for the RX 7800 XT's gfx1101.
  fix: Set HSA_OVERRIDE_GFX_VERSION=11.0.0.
  kinds: [rocblas-tensile-missing, no-code-for-gpu]
  given_fix: works
  log: |
    rocBLAS error: Cannot read /home/username/AI/stable-diffusion-webui/venv/lib/python3.10/site-packages/torch/lib/rocblas/library/TensileLibrary.dat: No such file or directory for GPU arch : gfx1101
- source: https://github.com/facebookresearch/xformers/issues/1311
  cause: No xformers wheel had been published for ROCm 6.4, only for 6.3.
  fix: Install the later release that was built for ROCm 6.4.
  kinds: [python-package-missing]
  given_fix: none
  log: |
    Looking in indexes: https://download.pytorch.org/whl/rocm6.4
    ERROR: Could not find a version that satisfies the requirement xformers (from versions: none)
    ERROR: No matching distribution found for xformers
- source: https://github.com/pytorch/pytorch/issues/106529
  cause: The index for ROCm 5.6 has no wheels for Windows.
  fix: Install the Linux wheels under WSL.
  kinds: [python-package-missing]
  given_fix: works
  log: |
    ERROR: Could not find a version that satisfies the requirement torch (from versions: none)
    ERROR: No matching distribution found for torch
- source: https://github.com/ROCm/legacy-rocm-build/issues/1471
  cause: The wheel of torch 1.8.1 has no code for the RX 580's gfx803.
  fix: Build PyTorch for gfx803, or install a community build for it.
  kinds: [no-code-for-gpu]
  given_fix: works
  log: |
    /data/jenkins_workspace/centos_pipeline_job_4.0/rocm-rel-4.0/rocm-4.0-26-20210119/7.7/external/hip-on-vdi/rocclr/hip_code_object.cpp:120: guarantee(false && "hipErrorNoBinaryForGpu: Coudn't find binar
- source: https://github.com/ROCm/legacy-rocm-build/issues/1269
  cause: ROCm 3.9's rocSPARSE was built without gfx803, through a bug in its CMake files.
  fix: Rebuild rocSPARSE for gfx803 and install that.
  kinds: [no-code-for-gpu]
  given_fix: fails
  log: |
    /src/external/hip-on-vdi/rocclr/hip_code_object.cpp:120: guarantee(false && "hipErrorNoBinaryForGpu: Coudn't find binary for current devices!")
    Aborted (core dumped)
- source: https://github.com/rocm-arch/python-pytorch-rocm/issues/41
  cause: On gfx1030 this PyTorch launches kernels with larger blocks than they were compiled for.
  fix: Use PyTorch 1.12.
  kinds: [invalid-launch]
  given_fix: works
  log: |
    ihipModuleLaunchKernel ( 0x0x560f6da581e0, 256, 1, 1, 256, 1, 1, 0, stream:<null>, 0x7ffe7cbfaf10, char array:<null>, event:0, event:0, 0, 0 )
    Launch params (256, 1, 1) are larger than launch bounds (128) for kernel _ZN2at6native6modern18elementwise_kernelINS0_10AbsFunctorIfEENS_6detail5ArrayIPcLi2EEEEEviT_T0_
- source: https://github.com/pytorch/pytorch/issues/115734
  cause: The virtual machine has no PCIe atomics, which this torch's kernels need.
  fix: Install wheels that were built not to need them.
  kinds: [pcie-atomics]
  given_fix: works
  log: |
    Traceback (most recent call last):
      File "/home/sast/test.py", line 4, in <module>
        b = torch.sum(a)
    RuntimeError: HIP error: the operation cannot be performed in the present state
    HIP kernel errors might be asynchronously reported at some other API call, so the stacktrace below might be incorrect.
    For debugging consider passing HIP_LAUNCH_BLOCKING=1.
    Compile with `TORCH_USE_HIP_DSA` to enable device-side assertions.
- source: https://github.com/patientx-cfz/comfyui-rocm/issues/59
  cause: The installer names the index gfx120X-dgpu, while the packages are in gfx120X-all.
  fix: Correct the index's address in the installer.
  kinds: [python-package-missing]
  given_fix: fails
  log: |
    cmd.exe : ERROR: Could not find a version that satisfies the requirement rocm[devel,libraries] (from versions: none)
    In Zeile:1 Zeichen:23
    + ... LOGGED='1'; & cmd /c 'H:\stable\comfyui-rocm\install.bat' --debug 2>& ...
    +                 ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        + CategoryInfo          : NotSpecified: (ERROR: Could no...versions: none):String) [], RemoteException
        + FullyQualifiedErrorId : NativeCommandError

    ERROR: No matching distribution found for rocm[devel,libraries]
- source: https://github.com/aqarooni02/Comfyui-AMD-Windows-Install-Script/issues/1
  cause: The index has no torch for Python 3.14.
  fix: Use Python 3.12.
  kinds: [python-package-missing]
  given_fix: fails
  log: |
    Installing ROCm PyTorch...
    Looking in indexes: https://rocm.nightlies.amd.com/v2/gfx120X-all/
    ERROR: Could not find a version that satisfies the requirement torch (from versions: none)
    ERROR: No matching distribution found for torch
- source: https://github.com/Looong01/pyg-rocm-build/issues/6
  cause: The published wheel was damaged.
  fix: Download the wheel that replaced it.
  kinds: [download-corrupt]
  given_fix: fails
  log: |
    ERROR: torch-sparse has an invalid wheel, torch-sparse has an invalid wheel, could not read 'torch_sparse-0.6.18.dist-info/WHEEL' file: KeyError("There is no item named 'torch_sparse-0.6.18.dist-info/WHEEL' in the archive")
- source: https://github.com/pytorch/pytorch/issues/188561
  cause: The library is in /opt/rocm/lib/rocm_sysdeps/lib, which only LD_LIBRARY_PATH names, and the process lacks that variable.
  fix: Keep that directory on the loader's path, or give torch's libraries an RPATH to it.
  kinds: [not-on-search-path, rocm-runtime-lib-missing, shared-library-missing]
  given_fix: works
  log: |
    ImportError: librocm_sysdeps_liblzma.so.5: cannot open shared object file: No such file or directory
      File ".../torch/__init__.py", line 468, in <module>
        from torch._C import *
- source: https://github.com/vllm-project/vllm/pull/38750
  cause: vLLM's extension refers to a function whose source file is not built for ROCm.
  fix: Use a revision of vLLM with this correction.
  kinds: [undefined-symbol, package-rocm-bug, extension-binary-missing]
  given_fix: works
  log: |
    Failed to import from vllm._C with ImportError('/projects/ROCm/vllm_upstream/vllm/_C.abi3.so: undefined symbol: _Z28silu_and_mul_per_block_quantRN2at6TensorERKS0_S1_lSt8optionalIS0_Eb')
- source: https://github.com/ROCm/TheRock/pull/1188
  cause: ROCm's Python packages did not provide and preload roctracer64, which torch needs.
  fix: Install a later build, which does.
  kinds: [rocm-runtime-lib-missing, shared-library-missing]
  given_fix: works
  log: |
    ImportError: libroctracer64.so.4: cannot open shared object file: No such file or directory
- source: https://github.com/unslothai/unsloth/pull/7354
  cause: The installer removes bitsandbytes on gfx906, where its wheel fails, and Unsloth still imports it.
  fix: Make that import optional.
  kinds: [python-package-missing, package-rocm-bug]
  given_fix: fails
  log: |
    File "unsloth/kernels/utils.py", line 136, in <module>
        import bitsandbytes as bnb
    ModuleNotFoundError: No module named 'bitsandbytes'
- source: https://github.com/ROCm/MIOpen/issues/3964
  cause: MIOpen 3.6.0 measures no elapsed time on gfx1151, and so rejects every convolution solver.
  fix: Set torch.backends.cudnn.enabled = False.
  kinds: [miopen-failure]
  given_fix: works
  log: |
    MIOpen: Info [EvaluateInvokers] Evaluating Solver: miopenConvolutionFwdAlgoGEMM:GemmFwdRest
    MIOpen: Error [EvaluateInvokers] .../solver_finders.cpp:373: Invalid elapsed time detected in EvaluateInvokers, failed condition: elapsed <= 0
    MIOpen: Info [EvaluateInvokers] Evaluating Solver: miopenConvolutionFwdAlgoWinograd:ConvBinWinogradRxSf3x2
    MIOpen: Error [EvaluateInvokers] ...: Invalid elapsed time detected in EvaluateInvokers, failed condition: elapsed <= 0
    RuntimeError: miopenStatusUnknownError
- source: https://github.com/ROCm/MIOpen/issues/3588
  cause: Arch built MIOpen with frugally-deep 0.16, which cannot read MIOpen's model files.
  fix: Rebuild MIOpen with frugally-deep 0.15.20, or with its AI tuning off.
  kinds: [miopen-failure, bundled-library-mismatch]
  given_fix: works
  log: |
    MIOpen Error: tensor_shape_variable needs to be an array
- source: https://github.com/deepspeedai/DeepSpeed/pull/6456
  cause: The builder of DeepSpeed's GDS operator reads CUDA_HOME, which is None on ROCm.
  fix: Use a revision that guards that code on ROCm.
  kinds: [package-rocm-bug, needs-cuda]
  given_fix: works
  log: |2
        Traceback (most recent call last):
          File "<string>", line 1, in <module>
          File "/tmp/pip-req-build-lv1v39xc/setup.py", line 180, in <module>
            op_compatible = builder.is_compatible()
          File "/tmp/pip-req-build-lv1v39xc/op_builder/gds.py", line 47, in is_compatible
            CUDA_LIB64 = os.path.join(CUDA_HOME, "lib64")
          File "/opt/conda/envs/py_3.9/lib/python3.9/posixpath.py", line 76, in join
            a = os.fspath(a)
        TypeError: expected str, bytes or os.PathLike object, not NoneType
        Total number of unsupported CUDA function calls: 0


        Total number of replaced kernel launches: 1
        ----------------------------------------
    ERROR: Command errored out with exit status 1: python setup.py egg_info Check the logs for full command output
- source: https://github.com/vllm-project/vllm/pull/46561
  cause: On ROCm, vLLM's only kernel for GPTQ with reordered activations takes float16, and the model is bfloat16.
  fix: Load the model as float16.
  kinds: [unsupported-on-rocm]
  given_fix: works
  log: |
    ValueError: Failed to find a kernel that can implement the WNA16 linear layer. Reasons:
      TritonW4A16LinearKernel cannot implement due to: Activation reordering (g_idx) is not supported
      ConchLinearKernel cannot implement due to: Activation reordering (g_idx) is not supported
- source: https://github.com/vllm-project/vllm/pull/32497
  cause: Ray's choice of visible GPUs conflicts with vLLM's, and its workers lack ROCm's variables.
  fix: Set Ray's two NOSET variables and HSA_NO_SCRATCH_RECLAIM=1, and pass them to the workers.
  kinds: [wrong-device-index, package-rocm-bug]
  given_fix: fails
  log: |
    RuntimeError: NCCL error: invalid usage
- source: https://github.com/ROCm/apex/issues/102
  cause: Hipify did not translate some of apex's files with torch 1.10.
  fix: Use AMD's image, which has a newer torch and a built apex.
  kinds: [hipify-not-run, hipify-mistranslated]
  given_fix: fails
  log: |
    In file included from /public/home/apex-master/apex/contrib/csrc/optimizers/multi_tensor_distopt_adam_kernel.hip:12:
    In file included from /public/home/apex-master/csrc/multi_tensor_apply.cuh:3:
    /public/home/.conda/envs/my_env/lib/python3.8/site-packages/torch/include/ATen/cuda/CUDAContext.h:5:10: fatal error: 'cuda_runtime_api.h' file not found
    #include <cuda_runtime_api.h>
             ^~~~~~~~~~~~~~~~~~~~
    1 error generated when compiling for gfx803.
    error: command '/public/software/compiler/rocm/rocm-4.0.1/bin/hipcc' failed with exit code 1
- source: https://github.com/Comfy-Org/ComfyUI/issues/14195
  cause: The portable package's launchers name the Python of the machine that built it.
  fix: Link that path to the real directory, or use another distribution of ComfyUI.
  kinds: [wrong-python]
  given_fix: fails
  log: |
    Fatal error in launcher: Unable to create process using '"D:\a\ComfyUI\python_embeded\python.exe"  "C:\ai-image-gen\ComfyUI_windows_portable\python_embeded\Scripts\offload-arch.exe" ': El sistema no puede encontrar el archivo especificado.

    [WARNING] offload-arch failed with return code 1
    [stderr]
    Windows fatal exception: access violation

    Stack (most recent call first):
      File "C:\ai-image-gen\ComfyUI_windows_portable\python_embeded\Lib\site-packages\torch\cuda\__init__.py", line 182 in is_available
- source: https://github.com/patientx/ComfyUI-Zluda/issues/263
  cause: Triton was set to compile for gfx1200, and the RX 9070 XT is a gfx1201.
  fix: Set TRITON_OVERRIDE_ARCH=gfx1201.
  kinds: [no-code-for-gpu]
  given_fix: fails
  log: |
    Triton test failed: Triton Error [HIP]: Code: 209
- source: https://github.com/guinmoon/rocm7_builds/issues/10
  cause: This build of ROCm's core package lacks the offload-arch that its launcher starts.
  fix: Use a build with the correction for that missing program.
  kinds: [install-incomplete, rocm-package-missing, build-tool-missing]
  given_fix: fails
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
  cause: PyTorch's layer norm kernel for ROCm follows a null pointer.
  fix: Use a PyTorch with the correction for that kernel.
  kinds: [gpu-memory-fault]
  given_fix: none
  log: |
    number of parameters: 10.65M
    using fused AdamW: True
    step 0: train loss 4.2862, val loss 4.2811
    Memory access fault by GPU node-1 (Agent handle: 0x55e92f082620) on address (nil). Reason: Page not present or supervisor privilege.
    Aborted (core dumped)
- source: https://github.com/OpenSenseNova/SenseNova-U1/issues/261
  cause: Both fused attention back ends of this wheel fail to launch on gfx1100, and the next operation reports it.
  fix: Use the math back end for attention.
  kinds: [attention-kernel-failure]
  given_fix: none
  log: |
    File ".../modeling_qwen3.py", line 973, in forward_gen
        hidden_states = residual + hidden_states
    torch.AcceleratorError: CUDA error: invalid argument   (hipErrorInvalidValue)
- source: https://github.com/ROCm/TheRock/issues/6223
  cause: The package for the gfx11 family was not published for torch 2.11.0.
  fix: Publish it. The index has it for torch 2.10.0 and 2.12.0.
  kinds: [python-package-missing]
  given_fix: works
  log: |
    Could not find a version that satisfies the requirement amd-torch-device-gfx11==2.11.0+rocm7.14.0rc0
           (from versions: 2.9.1+rocm7.14.0rc0, 2.10.0+rocm7.14.0rc0, 2.12.0+rocm7.14.0rc0)
    ERROR: No matching distribution found for amd-torch-device-gfx11==2.11.0+rocm7.14.0rc0
- source: https://github.com/ROCm/pytorch/pull/1828
  cause: PyTorch 2.5 registers no meta kernel for MIOpen's batch norm.
  fix: Use a PyTorch that has that registration.
  kinds: [package-rocm-bug]
  given_fix: works
  log: |
    NotImplementedError: aten::miopen_batch_norm: attempted to run this operator with Meta tensors, but there was no fake impl or Meta kernel registered.
- source: https://github.com/ROCm/TheRock/issues/7409
  cause: MIOpen built some convolution kernels for gfx90c with xnack off, and the GPU refuses them.
  fix: Install a later nightly.
  kinds: [miopen-failure, no-code-for-gpu]
  given_cause: wrong
  given_fix: works
  log: |2
      [FAIL] Conv2d forward  (miopenStatusUnknownError)
      [FAIL] torch.compile  (CUDA error: named symbol not found
- source: https://github.com/justxi/rocm/issues/184
  cause: Gentoo's build of rocBLAS lacks one of its kernel files for gfx906.
  fix: Replace it with AMD's build of rocBLAS.
  kinds: [rocblas-tensile-missing, no-code-for-gpu, install-incomplete]
  given_fix: fails
  log: |
    rocBLAS error: Tensile solution found, but kernel not found in any loaded module
