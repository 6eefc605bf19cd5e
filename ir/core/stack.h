/* Passes recurse over the IR, and the limits on its depth assume a certain size of stack. */
#pragma once

/* Gives the main thread, and threads started from now on, that size, whatever `ulimit -s` says:
 * with `unlimited`, a thread would get only 2 MB. A program calls this first. */
void ls_reserve_stacks(void);
