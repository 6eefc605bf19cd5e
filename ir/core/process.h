/* What the system allows this process: the size of its stacks, and its address space. */
#pragma once

#include <glib.h>

/* A program calls this first. Passes recurse over the IR, and the limits on its depth assume a
 * certain stack; this gives it to every thread, whatever `ulimit -s` says. And a closed pipe or
 * a limit on the size of files becomes a failed write, instead of a signal. */
void ls_process_prepare(void);

/* The cap on the address space, in megabytes, if taking @bytes more would come too near it to go
 * on; else 0. With a cap, the answer costs a few system calls. */
int ls_process_cap_in_reach(gsize bytes);

/* Of what that function returns, for messages. */
#define LS_CAP_UNIT "MB of address space that `ulimit -v` sets"

/* Gives freed memory back to the system. Left alone, each thread's heap keeps its own peak. */
void ls_process_return_memory(void);
