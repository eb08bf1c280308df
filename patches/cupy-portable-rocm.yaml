format: 1
reason: >
  CuPy compiles its kernels as it runs, and looks for HIP's headers in a ROCm on the machine. A
  portable wheel has to take those of hipwright-rocm, which it imports first.
edits:
  - file: cupy/_environment.py
    find: "def _get_rocm_path():"
    replace: |-
      def _get_rocm_path():
          if 'hipwright_rocm' in sys.modules:
              return os.path.join(os.environ['HIPW_ROCM'], 'sysroot', 'usr')
