/* Helpers for tests. Each fails the test itself where it cannot do its job. Paths are from the
 * repository's root. */
#pragma once

#include "ir/timeline/timeline.h"

#include <gio/gio.h>

/* The result lives until the test ends. */
const char *ls_test_path(const char *relative);

/* An empty folder of the running test's own. It is removed when the test ends. */
const char *ls_test_folder(void);

/* Fails unless @actual is the text of the file. With LOOPSCOPE_UPDATE_GOLDEN=1 in the environment,
 * writes the file instead. */
void ls_test_assert_golden(const char *relative, const char *actual);

/* Loads @script as "test.py". `tvm`, `te`, `tir`, `T` and `I` are imported on a first line of their
 * own, so @script starts at line 2. The timeline may have errors. */
LsTimeline *ls_test_load(const char *script);
LsTimeline *ls_test_load_file(const char *relative);

/* The first error, or NULL. */
const LsDiag *ls_test_first_error(const LsTimeline *timeline);

/* The last program of a timeline that must have no errors. */
const LsModule *ls_test_result(const LsTimeline *timeline);

typedef struct {
  int status; /* a signal fails the test */
  const char *out, *err;
} LsTestRun;

/* Runs the built `loopscope` in the repository's root, with no display and with @input (or nothing)
 * on standard input. The arguments end in NULL; the result lives until the test ends. */
LsTestRun ls_test_loopscope(const char *input, ...) G_GNUC_NULL_TERMINATED;

/* The same in @folder; and only starting it there, with pipes for its three streams. */
LsTestRun ls_test_loopscope_in(const char *folder, const char *input, LsStrings arguments);
GSubprocess *ls_test_start_loopscope(const char *folder, LsStrings arguments);
