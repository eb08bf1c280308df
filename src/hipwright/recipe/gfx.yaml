# machine: EF_AMDGPU_MACH in a code object's ELF header.
# features: the target features that the processor has.
# generic: the LLVM generic target whose code also runs on it.
# pci_ids: device ids under vendor 1002, from the PCI ID Repository and libdrm's amdgpu.ids, with
#   each chip's target as the kernel's kfd_device.c gives it. A target that the kernel reports wins.
# rocm: the releases whose rocBLAS is built for it, by the target lists for ROCm 5.6 to 7.1 in
#   rocBLAS's CMakeLists.txt. An end that is left out lies beyond those, and with no `rocm` it is in
#   none of the lists. gfx906 is still listed, but AMD's packages of 6.4 lack it. rejected_from
#   follows users' reports of the run-time refusing the card.
format: 1
typos:
  gfx806: gfx803
# only_on follows the lists in PyTorch's aotriton.cmake, Context.cpp, CUDAHooks.cpp and ATen's
# CMakeLists.txt, and RCCL's default targets. A release that has no such switch ignores it.
capabilities:
  - name: flash or memory-efficient attention
    build_switches: [USE_FLASH_ATTENTION, USE_MEM_EFF_ATTENTION]
    only_on: [gfx90a, gfx942, gfx950, gfx1100, gfx1101, gfx1102, gfx1103, gfx1150, gfx1151, gfx1152,
              gfx1153, gfx1200, gfx1201, gfx1250]
    reason: AOTriton has kernels only for gfx90a, gfx942, gfx950, gfx11 and gfx12
  - name: Composable Kernel
    build_switches: [USE_ROCM_CK_GEMM, USE_ROCM_CK_SDPA]
    only_on: [gfx90a, gfx942, gfx950]
    reason: PyTorch uses it only on gfx90a, gfx942 and gfx950, and for some others it does not compile
  - name: grouped FP8 matrix products
    # The library was renamed between 2.9 and 2.11.
    build_switches: [USE_FBGEMM_GENAI, USE_MSLK]
    only_on: [gfx942, gfx950]
    reason: those kernels are written for gfx942 and gfx950
  - name: RCCL
    build_switches: [USE_NCCL]
    only_on: [gfx906, gfx908, gfx90a, gfx942, gfx950, gfx1030, gfx1100, gfx1101, gfx1102, gfx1151,
              gfx1200, gfx1201]
    reason: AMD does not build it there, so torch.distributed goes through Gloo
  - name: hipBLASLt
    # It has no switch, and is linked on every target.
    run_environment: {TORCH_BLAS_PREFER_HIPBLASLT: "0"}
    only_on: [gfx908, gfx90a, gfx942, gfx950, gfx1100, gfx1101, gfx1103, gfx1150, gfx1151, gfx1200,
              gfx1201, gfx1250]
    reason: PyTorch does not support it there, so matrix products go to rocBLAS
processors:
  gfx803:
    machine: 0x2a
    cards: [RX 550, RX 560, RX 570, RX 580, RX 590, RX 460, RX 470, RX 480, R9 Fury, R9 Nano,
            WX 7100, MI6, MI8]
    pci_ids: [67c0, 67c2, 67c4, 67c7, 67ca, 67cc, 67cf, 67d0, 67d4, 67d7, 67df, 67e0, 67e1, 67e3,
              67e8, 67e9, 67eb, 67ef, 67ff, 694c, 694e, 694f, 6980, 6981, 6985, 6986, 6987, 698f,
              6995, 699f, 6fdf, 7300]
    rocm: {last: 5.7, rejected_from: 7.0}
  gfx900:
    machine: 0x2c
    features: [xnack]
    generic: gfx9-generic
    cards: [Vega 56, Vega 64, RX Vega 56, RX Vega 64, Vega Frontier Edition, WX 8200, WX 9100, MI25]
    pci_ids: [6860, 6861, 6862, 6863, 6864, 6867, 6868, 6869, 686a, 686b, 686c, 686d, 686e, 687f]
    rocm: {}
  gfx902: {machine: 0x2d, features: [xnack], generic: gfx9-generic, pci_ids: [15d8, 15dd]}
  gfx904:
    machine: 0x2e
    features: [xnack]
    generic: gfx9-generic
    pci_ids: [69a0, 69a1, 69a2, 69a3, 69af]
  gfx906:
    machine: 0x2f
    features: [sramecc, xnack]
    generic: gfx9-generic
    cards: [Radeon VII, Radeon Pro VII, MI50, MI60]
    pci_ids: [66a0, 66a1, 66a2, 66a3, 66a7, 66af]
    rocm: {last: 6.3}
  gfx908:
    machine: 0x30
    features: [sramecc, xnack]
    cards: [MI100]
    pci_ids: [7388, 738c, 738e]
    rocm: {}
  gfx909: {machine: 0x31, features: [xnack], generic: gfx9-generic}
  gfx90a:
    machine: 0x3f
    features: [sramecc, xnack]
    cards: [MI210, MI250, MI250X]
    pci_ids: [7408, 740c, 740f]
    rocm: {}
  gfx90c:
    machine: 0x32
    features: [xnack]
    generic: gfx9-generic
    pci_ids: [15e7, 1636, 1638, 164c]
  gfx942:
    machine: 0x4c
    features: [sramecc, xnack]
    generic: gfx9-4-generic
    cards: [MI300A, MI300X, MI325X]
    pci_ids: [74a0, 74a1, 74a2, 74a5, 74a9, 74b5, 74b9, 74bd]
    rocm: {first: 5.7}
  gfx950:
    machine: 0x4f
    features: [sramecc, xnack]
    generic: gfx9-4-generic
    cards: [MI350X, MI355X]
    pci_ids: [75a0, 75a3]
    rocm: {first: 7.0}
  gfx1010:
    machine: 0x33
    features: [xnack]
    generic: gfx10-1-generic
    cards: [RX 5600, RX 5600 XT, RX 5700, RX 5700 XT, W5700]
    pci_ids: [7310, 7312, 7319, 731b, 731e, 731f]
    rocm: {}
  gfx1011:
    machine: 0x34
    features: [xnack]
    generic: gfx10-1-generic
    cards: [V520]
    pci_ids: [7360, 7362]
  gfx1012:
    machine: 0x35
    features: [xnack]
    generic: gfx10-1-generic
    cards: [RX 5500, RX 5500 XT, W5500]
    pci_ids: [7340, 7341, 7347, 734f]
    rocm: {}
  gfx1013: {machine: 0x42, features: [xnack], generic: gfx10-1-generic, pci_ids: [13fe]}
  gfx1030:
    machine: 0x36
    generic: gfx10-3-generic
    cards: [RX 6800, RX 6800 XT, RX 6900 XT, RX 6950 XT, W6800, V620]
    pci_ids: [73a1, 73a2, 73a3, 73a5, 73ab, 73ae, 73af, 73bf]
    rocm: {}
  gfx1031:
    machine: 0x37
    generic: gfx10-3-generic
    cards: [RX 6700, RX 6700 XT, RX 6750 XT]
    pci_ids: [73c3, 73ce, 73df]
  gfx1032:
    machine: 0x38
    generic: gfx10-3-generic
    cards: [RX 6600, RX 6600 XT, RX 6650 XT, W6600]
    pci_ids: [73e0, 73e1, 73e3, 73ef, 73ff]
  gfx1033: {machine: 0x39, generic: gfx10-3-generic, cards: [Steam Deck], pci_ids: [1435, 163f]}
  gfx1034:
    machine: 0x3e
    generic: gfx10-3-generic
    cards: [RX 6400, RX 6500 XT]
    pci_ids: [7421, 7422, 7423, 7424, 743f]
  gfx1035: {machine: 0x3d, generic: gfx10-3-generic, cards: [Radeon 680M], pci_ids: [164d, 1681]}
  gfx1036: {machine: 0x45, generic: gfx10-3-generic, pci_ids: [13c0, 164e]}
  gfx1100:
    machine: 0x41
    generic: gfx11-generic
    cards: [RX 7900 XTX, RX 7900 XT, RX 7900 GRE, W7800, W7900]
    pci_ids: [7448, 744a, 744c, 745e]
    rocm: {}
  gfx1101:
    machine: 0x46
    generic: gfx11-generic
    cards: [RX 7700 XT, RX 7800 XT, W7700, V710]
    pci_ids: [7460, 7461, 7470, 747e]
    rocm: {}
  gfx1102:
    machine: 0x47
    generic: gfx11-generic
    cards: [RX 7600, RX 7600 XT]
    pci_ids: [7480, 7483, 7489, 7499]
    rocm: {}
  gfx1103:
    machine: 0x44
    generic: gfx11-generic
    cards: [Radeon 780M]
    pci_ids: [15bf, 15c8, 1900, 1901]
    rocm: {first: 7.1}
  gfx1150:
    machine: 0x43
    generic: gfx11-generic
    cards: [Radeon 880M, Radeon 890M]
    pci_ids: [150e]
    rocm: {first: 7.0}
  gfx1151:
    machine: 0x4a
    generic: gfx11-generic
    cards: [Radeon 8060S]
    pci_ids: [1586]
    rocm: {first: 6.3}
  gfx1152: {machine: 0x55, generic: gfx11-generic, cards: [Radeon 860M], pci_ids: [1114]}
  gfx1153: {machine: 0x58, generic: gfx11-generic}
  gfx1200:
    machine: 0x48
    generic: gfx12-generic
    cards: [RX 9060, RX 9060 XT]
    pci_ids: [7590]
    rocm: {first: 6.3}
  gfx1201:
    machine: 0x4e
    generic: gfx12-generic
    cards: [RX 9070, RX 9070 XT, R9700]
    pci_ids: [7550]
    rocm: {first: 6.3}
  gfx1250: {machine: 0x49}
generics:
  gfx9-generic: 0x51
  gfx9-4-generic: 0x5f
  gfx10-1-generic: 0x52
  gfx10-3-generic: 0x53
  gfx11-generic: 0x54
  gfx12-generic: 0x59
