# Faults in Debian's packages that keep a wheel from running. Each edit replaces bytes with as many,
# so a shorter replacement is filled up with spaces.
format: 1
mends:
  - name: miopen-compilers
    package: libmiopen1
    version: 6.4.3+dfsg
    file: usr/lib/x86_64-linux-gnu/libMIOpen.so.1.0
    reason: >-
      Debian's MIOpen 6.4.3 could not compile a kernel, so every convolution and batch norm failed
    edits:
      # The compiler for OpenCL kernels, at a path that only Debian's build machine had.
      - find: /build/reproducible-path/miopen-6.4.3+dfsg/build/clang-21
        replace: /usr/bin/clang-21
      # For HIP kernels, these hide the C library's math.h from libstdc++.
      - find: -x hip -isystem /usr/include -D__HIP_PLATFORM_AMD__=1 -DUSE_PROF_API=1 -isystem /usr/include
        replace: -x hip -D__HIP_PLATFORM_AMD__=1 -DUSE_PROF_API=1
    environment:
      # It has no assembler, and would print an error at each start.
      MIOPEN_DEBUG_GCN_ASM_KERNELS: "0"
      # On gfx906 and gfx908 its convolution of last resort is in assembly too, so some shapes had
      # none. With the older metadata format, it takes the one in HIP, as on other cards.
      MIOPEN_DEBUG_AMD_ROCM_METADATA_ENFORCE: "1"
  - name: rocblas-gfx803-assembly
    package: librocblas4
    version: 6.4.4
    file: usr/lib/x86_64-linux-gnu/rocblas/4.4.1/library/TensileLibrary_lazy_gfx803.dat
    reason: rocBLAS 6.4.4 gave wrong matrix products on gfx803, from its assembly kernels
    edits:
      # This list is MessagePack. Its first row, the assembly kernels, is now for another card, so
      # gfx803 takes the second: the kernels that are compiled from source.
      - find: "Processor\xA5value\xA6gfx803"
        replace: "Processor\xA5value\xA6gfx900"
