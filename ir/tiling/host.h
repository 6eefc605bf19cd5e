/* This computer as a machine. */
#pragma once

#include "ir/tiling/machine.h"

/* Reads /sys and /proc below @root, which is "/" except in tests. @usable_cores are those that the
 * process may run on; the limits of its control groups can lower that. */
LsMachine ls_host_machine(const char *root, int usable_cores);

int ls_affinity_cores(void);
