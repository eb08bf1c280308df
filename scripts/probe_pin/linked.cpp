// What PyTorch's intra_node_comm.cpp needs of ROCm, and LoadHIP.cmake does not look for.
#if TORCH_MINOR >= 13
#include <amd_smi/amdsmi.h>

int main() { return AMDSMI_STATUS_SUCCESS; }
#elif TORCH_MINOR >= 8
#include <rocm_smi/rocm_smi.h>

int main() { return rsmi_init(0); }
#else
int main() {}
#endif
