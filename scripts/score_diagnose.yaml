# Tool output from public reports, each with its source, collected after the code was frozen.
# The logs are excerpts. `cause` and `fix` are the thread's. They and `kinds`, the kinds that
# would name that cause, were model-labelled before the scoring, without sight of the rules.
# `given_cause` and `given_fix` are that model's judgements afterwards.
- source: https://github.com/AMD-Ecosystem/flashinfer/pull/269
  cause: AMD's directory of wheels is no package index, and was given to pip with --index-url.
  fix: Give it with --find-links.
  kinds: [python-package-missing]
  given_cause: wrong
  given_fix: works
  log: |
    No matching distribution found for torch==... (from versions: none)
- source: https://github.com/pytorch/pytorch/issues/138067
  cause: A regression in nightly PyTorch sent addmm to hipBLASLt on GPUs that it does not support.
  fix: Install a nightly with the correction. TORCH_BLAS_PREFER_HIPBLASLT=0 did not help F.linear.
  kinds: [hipblaslt-unsupported-arch, package-rocm-bug]
  given_fix: fails
  log: |
    Attempting to use hipBLASLt on a unsupported architecture!
- source: https://github.com/Comfy-Org/ComfyUI/issues/3698
  cause: PyTorch uses hipBLASLt, which in ROCm 6.1 supports only the MI250X and MI300X.
  fix: Set TORCH_BLAS_PREFER_HIPBLASLT=0, with PyTorch 2.4 or a nightly.
  kinds: [hipblaslt-unsupported-arch]
  given_fix: works
  log: |
    RuntimeError: CUDA error: HIPBLAS_STATUS_NOT_SUPPORTED when calling `HIPBLAS_STATUS_NOT_SUPPORTED`
- source: https://github.com/pytorch/pytorch/pull/114348
  cause: The commit of Triton that nightly PyTorch pinned has a bug on the RX 7900 XTX.
  fix: Use a later Triton.
  kinds: [triton-compile-failure]
  given_fix: works
  log: |
    RuntimeError: Triton Error [HIP]: Code: 719, Messsage: unspecified launch failure
- source: https://github.com/chaiNNer-org/chaiNNer/issues/2240
  cause: A regression in the build of PyTorch to which the user had just updated.
  fix: Go back to the earlier PyTorch.
  kinds: [gpu-memory-fault]
  given_fix: works
  log: |
    Backend: Memory access fault by GPU node-1 (Agent handle: 0x557ad180a690) on address 0x7f909586b000. Reason: Page not present or supervisor privilege.
    Python subprocess exited with code null and signal SIGABRT
- source: https://github.com/av/harbor/issues/173
  cause: The ComfyUI image has a CUDA build of torch.
  fix: Use the ROCm image, and give the container /dev/kfd and /dev/dri.
  kinds: [pip-replaced-torch, needs-cuda]
  given_fix: fails
  log: |
    Found no NVIDIA driver on your system. Please check that you have an NVIDIA GPU and installed a driver
- source: https://github.com/pytorch/pytorch/pull/126942
  cause: MIOpen's installed kernel databases use write-ahead logging, and the user may not write to them.
  fix: Set the journal_mode of the installed .kdb files to delete.
  kinds: [miopen-failure, file-permission]
  given_cause: wrong
  given_fix: fails
  log: |
    inductor/test_torchinductor.py::GPUTests::test_alexnet_prefix_cuda MIOpen Error: /long_pathname_so_that_rpms_can_package_the_debug_info/src/extlibs/MLOpen/src/sqlite_db.cpp:229: Internal error while accessing SQLite database: unable to open database file
- source: https://github.com/ROCm/pytorch/issues/984
  cause: The wheel's libdrm reads a file that only an installation of ROCm has. It is not fatal.
  fix: Install libdrm-amdgpu-common.
  kinds: [rocm-runtime-lib-missing]
  given_fix: none
  log: |
    /opt/amdgpu/share/libdrm/amdgpu.ids: No such file or directory
- source: https://github.com/pytorch/pytorch/issues/128302
  cause: The torch for ROCm 6.0 hangs a gfx900.
  fix: Use the torch for ROCm 6.1.
  kinds: []
  given_fix: none
  log: |
    ring0 page1 timeout
- source: https://github.com/oobabooga/textgen/issues/5
  cause: The wheel for ROCm 5.2 has no code for this Radeon's target.
  fix: Set HSA_OVERRIDE_GFX_VERSION=10.3.0.
  kinds: [no-code-for-gpu]
  given_fix: works
  log: |
    "hipErrorNoBinaryForGpu: Unable to find code object for all current devices!"
- source: https://github.com/pytorch/pytorch/issues/194498
  cause: The wheel with the fused attention kernels for the gfx11 family was not installed.
  fix: Install amd-torch-device-gfx11 beside amd-torch-device-gfx1100.
  kinds: [no-code-for-gpu, install-incomplete, python-package-missing]
  given_fix: none
  log: |
    AcceleratorError: CUDA error: invalid argument
- source: https://github.com/pytorch/pytorch/issues/147377
  cause: A bug in this commit of Triton's AMD back end, on some matrix kernels.
  fix: Use a Triton with the correction.
  kinds: [triton-compile-failure]
  given_fix: works
  log: |2
      File "/root/triton/python/triton/backends/amd/compiler.py", line 244, in make_ttgir
        pm.run(mod)
    RuntimeError: PassManager::run failed
- source: https://github.com/ROCm/legacy-rocm-build/issues/5990
  cause: ComfyUI's use of pinned host memory faults with this ROCm on Linux 6.18 and 6.19.
  fix: Start ComfyUI with --disable-pinned-memory.
  kinds: []
  given_fix: fails
  log: |
    [  169.822093] amdgpu 0000:0d:00.0: amdgpu: [gfxhub] page fault (src_id:0 ring:157 vmid:8 pasid:32)
    [  169.822099] amdgpu 0000:0d:00.0: amdgpu:  Process python3 pid 5772 thread python3 pid 5772
    [  169.822102] amdgpu 0000:0d:00.0: amdgpu:   in page starting at address 0x00007f86f75b1000 from client 10
    [  169.822104] amdgpu 0000:0d:00.0: amdgpu: GCVM_L2_PROTECTION_FAULT_STATUS:0x00801D3B
    [  169.822106] amdgpu 0000:0d:00.0: amdgpu: 	 Faulty UTCL2 client ID: SDMA1 (0xe)
    [  169.822108] amdgpu 0000:0d:00.0: amdgpu: 	 MORE_FAULTS: 0x1
    [  169.822110] amdgpu 0000:0d:00.0: amdgpu: 	 WALKER_ERROR: 0x5
    [  169.822112] amdgpu 0000:0d:00.0: amdgpu: 	 PERMISSION_FAULTS: 0x3
    [  169.822114] amdgpu 0000:0d:00.0: amdgpu: 	 MAPPING_ERROR: 0x1
    [  169.822115] amdgpu 0000:0d:00.0: amdgpu: 	 RW: 0x0
- source: https://github.com/ROCm/legacy-rocm-build/issues/1684
  cause: That PyTorch did not yet work with ROCm 5.0 on the RX 6900 XT, by the reporter's account.
  fix: Use ROCm 4.5.2.
  kinds: [torch-rocm-version-mismatch]
  given_fix: none
  log: |
    RuntimeError: HIP error: hipErrorLaunchFailure
- source: https://github.com/sgl-project/sglang/pull/23581
  cause: A bug in ROCm 7.2.0's hipEventQuery spoils a graph as it is recorded, and its replay crashes.
  fix: Use ROCm 7.2.1 or later, or set SGLANG_USE_AITER_AR=false, or turn graphs off.
  kinds: [graph-capture-failure]
  given_fix: none
  log: |
    HSA_STATUS_ERROR_EXCEPTION: An HSAIL operation resulted in a hardware exception. code: 0x1016
- source: https://github.com/ROCm/xformers/pull/30
  cause: The source asks for HIP's stream function in the namespace at::cuda, which does not have it.
  fix: Correct the call, or use a revision that has.
  kinds: [package-rocm-bug]
  given_fix: fails
  log: |
    #9 24.95 /opt/xformers/xformers/csrc/attention/hip_decoder/attention_forward_decoder.hip:100:27: error: no member named 'getCurrentHIPStream' in namespace 'at::cuda'; did you mean 'getCurrentCUDAStream'?
    #9 24.95   100 |   auto stream = at::cuda::getCurrentHIPStream().stream();
    #9 24.95       |                 ~~~~~~~~~~^~~~~~~~~~~~~~~~~~~
    #9 24.95       |                           getCurrentCUDAStream
    #9 24.95 /.venv/lib/python3.11/site-packages/torch/include/c10/hip/HIPStream.h:244:20: note: 'getCurrentCUDAStream' declared here
    #9 24.95   244 | C10_API CUDAStream getCurrentCUDAStream(DeviceIndex device_index = -1);
    #9 24.95       |                    ^
- source: https://github.com/ROCm/TheRock/issues/5910
  cause: PyTorch 2.11 was built for gfx1250, which its Composable Kernel does not know.
  fix: Leave gfx1250 out of the targets.
  kinds: [ck-unsupported-target, library-unsupported-target]
  given_fix: works
  log: |
    /__w/rockrel/rockrel/external-builds/pytorch/pytorch/aten/src/ATen/../../../third_party/composable_kernel/include/ck/utility/amd_buffer_addressing_builtins.hpp:33:48: error: use of undeclared identifier 'CK_BUFFER_RESOURCE_3RD_DWORD'
       33 |     wave_buffer_resource.config(Number<3>{}) = CK_BUFFER_RESOURCE_3RD_DWORD;
          |                                                ^~~~~~~~~~~~~~~~~~~~~~~~~~~~
    4 errors generated when compiling for gfx1250.
    ninja: build stopped: subcommand failed.
- source: https://github.com/vllm-project/vllm/issues/44641
  cause: This revision of vLLM needs a newer torch than the installed one.
  fix: Build it with the version of torch that it was written for.
  kinds: [extension-torch-mismatch]
  given_fix: works
  log: |
    /app/ellm1/vllm/build/temp.linux-x86_64-cpython-312/csrc/libtorch_stable/hip_view.hip:21:34: error: no member named 'layout' in 'torch::stable::Tensor'
       21 |   const auto layout = cpu_tensor.layout();
          |                       ~~~~~~~~~~ ^
    /app/ellm1/vllm/build/temp.linux-x86_64-cpython-312/csrc/libtorch_stable/hip_view.hip:44:9: error: no viable conversion from '(lambda at /app/ellm1/vllm/build/temp.linux-x86_64-cpython-312/csrc/libtorch_stable/hip_view.hip:44:9)' to 'int64_t' (aka 'long')
       44 |         [base = cpu_tensor](void*) {});  // keep cpu tensor alive
          |         ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~
    /usr/local/lib/python3.12/dist-packages/torch/include/torch/csrc/stable/ops.h:470:13: note: passing argument to parameter 'storage_offset' here
      470 |     int64_t storage_offset = 0,
          |             ^
    /app/ellm1/vllm/build/temp.linux-x86_64-cpython-312/csrc/libtorch_stable/hip_view.hip:76:65: error: no viable conversion from '(lambda at /app/ellm1/vllm/build/temp.linux-x86_64-cpython-312/csrc/libtorch_stable/hip_view.hip:72:18)' to 'int64_t' (aka 'long')
       76 |                                   contiguous_cpu.scalar_type(), deleter);
          |                                                                 ^~~~~~~
- source: https://github.com/kvcache-ai/ktransformers/issues/1178
  cause: The source uses NVIDIA's bfloat16 types, which hipify leaves as they are.
  fix: Use release 0.2.3post2, and replace nv_bfloat16 with hip_bfloat16 in it.
  kinds: [needs-cuda, package-rocm-bug]
  given_fix: works
  log: |2
            |                       hip_bfloat16
      /opt/rocm-6.2.4/lib/llvm/bin/../../../include/hip/amd_detail/amd_hip_bfloat16.h:57:8: note: 'hip_bfloat16' declared here
         57 | struct hip_bfloat16
            |        ^
      In file included from /root/ktransformers/csrc/custom_marlin/gptq_marlin/gptq_marlin.hip:28:
      /root/ktransformers/csrc/custom_marlin/gptq_marlin/gptq_marlin_dtypes_hip.cuh:51:23: error: unknown type name 'nv_bfloat162'; did you mean 'hip_bfloat16'?
         51 |     using FragA = Vec<nv_bfloat162, 4>;
            |                       ^~~~~~~~~~~~
            |                       hip_bfloat16
      /opt/rocm-6.2.4/lib/llvm/bin/../../../include/hip/amd_detail/amd_hip_bfloat16.h:57:8: note: 'hip_bfloat16' declared here
         57 | struct hip_bfloat16
            |        ^
      In file included from /root/ktransformers/csrc/custom_marlin/gptq_marlin/gptq_marlin.hip:28:
      /root/ktransformers/csrc/custom_marlin/gptq_marlin/gptq_marlin_dtypes_hip.cuh:52:23: error: unknown type name 'nv_bfloat162'; did you mean 'hip_bfloat16'?
         52 |     using FragB = Vec<nv_bfloat162, 2>;
            |                       ^~~~~~~~~~~~
            |                       hip_bfloat16
      /opt/rocm-6.2.4/lib/llvm/bin/../../../include/hip/amd_detail/amd_hip_bfloat16.h:57:8: note: 'hip_bfloat16' declared here
         57 | struct hip_bfloat16
            |        ^
- source: https://github.com/pytorch/pytorch/issues/181892
  cause: clang-cl, which builds the ROCm torch for Windows, does not export inherited constructors from c10.dll.
  fix: Use a torch that defines those constructors itself.
  kinds: [undefined-symbol]
  given_fix: none
  log: |
    error LNK2019: unresolved external symbol
      __declspec(dllimport) public: __cdecl c10::ValueError::ValueError(
          struct c10::SourceLocation,
          class std::basic_string<...>)
- source: https://github.com/sgl-project/sglang/pull/5158
  cause: SGLang calls the wrong float8 quantisation on ROCm, whose scales the compiled matrix product refuses.
  fix: Use a revision of SGLang with the correction.
  kinds: [package-rocm-bug]
  given_fix: works
  log: |
    torch._dynamo.exc.BackendCompilerFailed: backend='inductor' raised:
    LoweringException: AssertionError: Expect scale_a and scale_b to be either both scalars (including single-element tensors) or 1-dimensional tensors with the same size. Got scale_a: 2 and scale_b: 0.
    target: aten._scaled_mm.default
- source: https://github.com/Comfy-Org/ComfyUI/issues/10388
  cause: torch 2.9.0 for ROCm 6.4 refuses this float8 type, whichever ROCm the machine has.
  fix: Use another build of torch. Earlier ones ran it on the RX 9070 XT.
  kinds: [torch-rocm-version-mismatch]
  given_fix: works
  log: |
    RuntimeError: Float8_e4m3fn is only supported for ROCm 6.5 and above
- source: https://github.com/ROCm/legacy-rocm-build/issues/1355
  cause: MIOpen's default search compiles and loads kernels for every new shape, until a resource runs out.
  fix: Set MIOPEN_FIND_MODE=5.
  kinds: [miopen-failure]
  given_fix: works
  log: |
    terminate called after throwing an instance of 'miopen::Exception'
      what():  /root/driver/MLOpen/src/hipoc/hipoc_program.cpp:94: Failed creating module hipErrorSharedObjectInitFailed
- source: https://github.com/ROCm/TheRock/issues/4476
  cause: A test's extension does not compile without ROCm's development headers, which leaves the allocator broken.
  fix: Skip that test.
  kinds: [rocm-package-missing, rocm-header-path]
  given_fix: none
  log: |
    captures_underway.empty() INTERNAL ASSERT FAILED
- source: https://github.com/ROCm/TheRock/issues/5976
  cause: The device wheel of ROCm 7.14 for gfx90a left out rocBLAS's .hsaco files.
  fix: Install a nightly of ROCm 7.15.
  kinds: [rocblas-tensile-missing, no-code-for-gpu, install-incomplete]
  given_fix: fails
  log: |
    hipErrorFileNotFound at rocblas/library/src/tensile_host.cpp
    rocBlas error encountered
    RuntimeError: miopenStatusInternalError
- source: https://github.com/CS1o/Stable-Diffusion-Info/issues/56
  cause: The web UI installs a CUDA build of torch by default.
  fix: Replace it with TheRock's ROCm build.
  kinds: [pip-replaced-torch]
  given_fix: none
  log: |
    PyTorch is not able to access CUDA
- source: https://github.com/unslothai/unsloth/pull/6231
  cause: With unsafe-best-match, uv takes PyPI's newer CUDA torch over the ROCm index's.
  fix: Take torch from the ROCm index alone, or pin it.
  kinds: [pip-replaced-torch]
  given_fix: fails
  log: |
    #14 4.116 AssertionError: Expected a ROCm torch wheel but got: 2.12.1+cu130.
               Check that TORCH_INDEX_URL points to the ROCm index.
    ERROR: failed to build ... exit code: 1
- source: https://github.com/ROCm/TheRock/issues/1167
  cause: The wheel needs a DLL that comes with Microsoft's compiler, and not with its redistributable.
  fix: Install the MSVC build tools.
  kinds: [shared-library-missing]
  given_fix: works
  log: |
    The specified module could not be found. Error loading "C:\Windows\System32\.venv\Lib\site-packages\torch\lib\fbgemm.dll" or one of its dependencies.
    Traceback (most recent call last):
      File "<python-input-0>", line 1, in <module>
        import torch
      File "C:\Windows\System32\.venv\Lib\site-packages\torch\__init__.py", line 296, in <module>
        _load_dll_libraries()
        ~~~~~~~~~~~~~~~~~~~^^
      File "C:\Windows\System32\.venv\Lib\site-packages\torch\__init__.py", line 292, in _load_dll_libraries
        raise err
    OSError: [WinError 126] The specified module cou
- source: https://github.com/vllm-project/vllm/pull/13649
  cause: vLLM's attention for Navi cards calls its own function with one argument too many.
  fix: Use a revision of vLLM with the call corrected.
  kinds: [package-rocm-bug]
  given_fix: none
  log: |
    _sdpa_attention() takes from 8 to 9 positional arguments but 10 were given
- source: https://github.com/vllm-project/vllm/pull/17235
  cause: Two changes to vLLM were merged in the wrong order, so its ROCm attention passes an argument that its Triton wrapper lacks.
  fix: Use a later revision of vLLM.
  kinds: [package-rocm-bug]
  given_fix: works
  log: |
    TypeError: _attention.forward() takes from 9 to 12 positional arguments but 13 were given
