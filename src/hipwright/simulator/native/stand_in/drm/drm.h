/* The kernel's kfd_ioctl.h includes this for its integer types, and some distributions lack it. */
#include <linux/types.h>
