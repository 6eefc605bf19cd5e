/* Finding faults by watching a run, for programs that the prover cannot take in. */
#pragma once

#include "ir/verify/fault.h"

#include <gio/gio.h>

/* Runs @plain on one sample and adds to @faults. Returns NULL, or why the run did not finish. */
const char *ls_monitor_run(LsArena *arena, const LsPlain *plain, LsFaults *faults,
                           GCancellable *cancellable);
