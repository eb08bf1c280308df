#!/bin/sh
# MIOpen runs this for each kernel. It takes nothing of the machine's ROCm, programs or headers.
top=${0%/bin/cc}
unset CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH HIP_PATH HIP_DEVICE_LIB_PATH ROCM_PATH
export PATH="$top/llvm/bin"
exec "$top/llvm/bin/clang" --sysroot="$top/sysroot" --rocm-path="$top/sysroot/usr" \
    --rocm-device-lib-path="$top/llvm/bitcode" "$@"
