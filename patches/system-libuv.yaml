format: 1
reason: >
  With Debian's TensorPipe, PyTorch leaves libuv out, and then torchrun and init_process_group
  fail until USE_LIBUV=0 is set.
edits:
  - file: caffe2/CMakeLists.txt
    find: target_compile_definitions(torch_cpu PUBLIC USE_TENSORPIPE)
    replace: |-
      target_compile_definitions(torch_cpu PUBLIC USE_TENSORPIPE)
          target_link_libraries(torch_cpu PRIVATE uv)
          set_property(SOURCE ${TORCH_SRC_DIR}/csrc/distributed/c10d/TCPStoreLibUvBackend.cpp
            APPEND PROPERTY COMPILE_DEFINITIONS TORCH_USE_LIBUV)
