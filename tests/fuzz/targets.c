#include "tests/fuzz/targets.h"

#include "app/course/lesson.h"
#include "ir/codegen/codegen.h"
#include "ir/compile/compile.h"
#include "ir/exec/npy.h"
#include "ir/load/autofuse/autofuse.h"
#include "ir/load/decode.h"
#include "ir/load/log/log.h"
#include "ir/load/printed.h"
#include "ir/load/relax.h"
#include "ir/load/script/script.h"
#include "ir/load/sycl/sycl.h"
#include "ir/text/objects.h"
#include "ir/text/print.h"
#include "ir/timeline/verifier.h"
#include "render/graph/dot.h"
#include "render/graph/graph.h"
#include "render/terminal/diagnostic-text.h"
#include "render/terminal/diff-text.h"
#include "render/terminal/step-text.h"

#include <glib/gstdio.h>

typedef gboolean (*Recogniser)(const LsSource *source);
typedef void (*Reader)(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);

/* What traces are applied to, and what is compiled for each machine. */
static const char small_program[] =
    "from tvm import te\n"
    "X = te.placeholder((8, 12), name='X')\n"
    "k = te.reduce_axis((0, 12), name='k')\n"
    "Y = te.compute((8, 12), lambda i, j: X[i, j] * 2, name='Y')\n"
    "Z = te.compute((8, 12), lambda i, j: te.sum(Y[i, k] * X[j % 8, k], k), name='Z')\n"
    "main = te.create_prim_func([X, Z])\n";

static void check_span(LsSpan span) {
  g_assert_cmpuint(span.start, <=, span.end);
  g_assert_cmpuint(span.end, <=, span.source ? span.source->length : 0);
}

/* Whatever was read must also be fit to show. */
static void show(LsArena *arena, const LsTimeline *timeline) {
  LS_EACH (diag, timeline->diagnostics) {
    check_span(diag->span);
    g_assert_cmpint(diag->step, <, timeline->steps.len);
    g_assert_true(g_utf8_validate(diag->message, -1, NULL));
  }
  LS_EACH (step, timeline->steps) {
    check_span(step->span);
    g_assert_cmpint(step->parent, <, step->index);
    g_assert_true(g_utf8_validate(step->title, -1, NULL));
  }

  g_autoptr(GString) text = g_string_new(NULL);
  LsTerminal terminal = {.text = text};
  ls_terminal_steps(&terminal, timeline);
  ls_terminal_diagnostics(&terminal, timeline);
  int step = ls_timeline_last_shown_step(timeline);
  if (step >= 0) {
    const LsDiff *diff = ls_diff_steps(arena, timeline, timeline->steps.items[step]->parent, step);
    ls_terminal_diff(&terminal, diff, (LsDiffView){0});
    const LsGraphKind *kind = ls_graph_default_kind(timeline, step);
    const LsPicture *picture = kind ? ls_graph_of_step(arena, timeline, step, kind, NULL) : NULL;
    if (picture)
      g_string_free(ls_picture_to_dot(picture), TRUE);
  }
  g_assert_true(g_utf8_validate_len(text->str, text->len, NULL));
}

static const LsSource *decode(LsArena *arena, LsFuzzInput input) {
  return ls_decode(arena, "input", input.bytes, input.length, NULL);
}

static LsTimeline *keep(LsArena *arena, LsTimeline *timeline) {
  return ls_arena_adopt(arena, timeline, (GDestroyNotify)ls_timeline_unref);
}

static LsTimeline *load_small_program(LsArena *arena) {
  return keep(arena, ls_load_text("program", small_program, -1, NULL, NULL));
}

/* NULL if the input is no text, or @recognises, which may be NULL, declines it. */
static LsTimeline *read_as(LsArena *arena, LsFuzzInput input, Recogniser recognises, Reader read) {
  const LsSource *source = decode(arena, input);
  if (!source || (recognises && !recognises(source)))
    return NULL;
  LsTimeline *timeline = keep(arena, ls_timeline_new("input"));
  read(timeline, source, &(LsLoadOptions){.cancellable = input.cancellable});
  show(arena, timeline);
  return timeline;
}

static gboolean run_python(LsArena *arena, LsFuzzInput input) {
  const LsSource *source = decode(arena, input);
  if (!source)
    return FALSE;
  g_autoptr(LsPy) py = ls_py_new(arena, input.cancellable);
  const LsPyError *error = ls_py_run(py, source);
  if (error)
    check_span(error->diag->span);
  return TRUE;
}

static gboolean run_script(LsArena *arena, LsFuzzInput input) {
  return read_as(arena, input, ls_has_relax, ls_load_relax) ||
         read_as(arena, input, NULL, ls_load_script);
}

/* Through the choice of a reader, and so through those for printed modules, posts and pass logs. */
static gboolean run_any(LsArena *arena, LsFuzzInput input) {
  return read_as(arena, input, NULL, ls_load_source) != NULL;
}

static gboolean run_legacy(LsArena *arena, LsFuzzInput input) {
  return read_as(arena, input, ls_is_legacy_ir, ls_load_legacy_ir) != NULL;
}

static gboolean run_log(LsArena *arena, LsFuzzInput input) {
  return read_as(arena, input, ls_is_log, ls_load_log) != NULL;
}

static gboolean run_prototext(LsArena *arena, LsFuzzInput input) {
  return read_as(arena, input, ls_is_ge_graph, ls_load_cann_graph) != NULL;
}

static gboolean run_ascgraph(LsArena *arena, LsFuzzInput input) {
  return read_as(arena, input, ls_is_ascgraph, ls_load_cann_graph) != NULL;
}

static gboolean run_sycl(LsArena *arena, LsFuzzInput input) {
  return read_as(arena, input, ls_is_sycl, ls_load_sycl) != NULL;
}

static gboolean run_trace(LsArena *arena, LsFuzzInput input) {
  const LsSource *trace = decode(arena, input);
  if (!trace)
    return FALSE;
  LsTimeline *timeline = load_small_program(arena);
  ls_load_trace(timeline, trace, &(LsLoadOptions){.cancellable = input.cancellable});
  show(arena, timeline);
  return TRUE;
}

static gboolean run_objects(LsArena *arena, LsFuzzInput input) {
  const char *text = ls_strndup(arena, input.bytes, input.length);
  const char *obstacle = NULL;
  const LsModule *module = ls_module_from_json(arena, text, &obstacle);
  g_assert_true(module || obstacle);
  if (module)
    ls_print_module(arena, module, LS_DIALECT_TIR);
  const LsIndexMap *map = ls_index_map_from_json(arena, text);
  if (map)
    ls_print_index_map(arena, map);
  return module || map;
}

/* The input is a directory: each file is a line `==> NAME <==` and its content, as `head` prints
 * them. */
static gboolean run_directory(LsArena *arena, LsFuzzInput input) {
  g_autofree char *folder = g_dir_make_tmp("loopscope-fuzz-XXXXXX", NULL);
  g_auto(GStrv) parts = g_regex_split_simple("^==> (\\w[\\w.-]{0,80}) <==\n",
                                             ls_strndup(arena, input.bytes, input.length),
                                             G_REGEX_MULTILINE | G_REGEX_RAW, 0);
  LsStrings paths = {0};
  for (guint i = 1; i + 1 < g_strv_length(parts); i += 2) {
    ls_list_push(arena, &paths, ls_format(arena, "%s/%s", folder, parts[i]));
    g_assert_true(g_file_set_contents_full(ls_list_last(paths), parts[i + 1], -1,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  }
  g_autoptr(LsTimeline) timeline =
      ls_load_path(folder, &(LsLoadOptions){.cancellable = input.cancellable}, NULL);
  if (timeline)
    show(arena, timeline);
  LS_EACH (path, paths)
    g_unlink(path);
  g_rmdir(folder);
  return timeline != NULL;
}

static gboolean run_npy(LsArena *arena, LsFuzzInput input) {
  const LsArray *array = ls_npy_parse(arena, input.bytes, input.length, NULL);
  if (!array)
    return FALSE;
  g_autoptr(GBytes) written = ls_npy_format(array);
  const LsArray *again =
      ls_npy_parse(arena, g_bytes_get_data(written, NULL), g_bytes_get_size(written), NULL);
  g_assert_nonnull(again);
  g_assert_cmpint(ls_shape_count(again->shape), ==, ls_shape_count(array->shape));
  return TRUE;
}

static gboolean run_flags(LsArena *arena, LsFuzzInput input) {
  LsDiags diags = {0};
  LsFlags flags =
      ls_flags_parse(arena, "flags", ls_strndup(arena, input.bytes, input.length), &diags);
  g_autoptr(GString) text = g_string_new(NULL);
  LS_EACH (diag, diags) {
    check_span(diag->span);
    ls_terminal_diagnostic(&(LsTerminal){.text = text}, NULL, diag, FALSE);
  }
  const char *written = ls_flags_to_string(arena, &flags);
  LsFlags again = ls_flags_parse(arena, "flags", written, &diags);
  g_assert_cmpstr(ls_flags_to_string(arena, &again), ==, written);
  return TRUE;
}

/* With the default flags, so that nothing is built or timed. */
static void compile(LsArena *arena, LsTimeline *timeline, const LsMachine *machine,
                    GCancellable *cancellable) {
  const LsFlags flags = ls_flags_default();
  ls_timeline_compile(timeline, (LsCompileOptions){machine, &flags, .cancellable = cancellable});
  show(arena, timeline);
}

static gboolean run_machine(LsArena *arena, LsFuzzInput input) {
  const char *text = ls_strndup(arena, input.bytes, input.length);
  const LsMachine *machine = ls_machine_parse(arena, text, "machine", NULL);
  if (!machine)
    return FALSE;
  g_assert_nonnull(ls_machine_parse(arena, ls_machine_to_json(arena, machine), "again", NULL));
  compile(arena, load_small_program(arena), machine, input.cancellable);
  return TRUE;
}

static gboolean run_lesson(LsArena *arena, LsFuzzInput input) {
  const LsSource *source = decode(arena, input);
  return source && ls_lesson_parse(arena, "1-lesson.md", source->text, NULL);
}

/* The rest are no readers, but what is done with the odd programs that the readers let through. */

static gboolean run_fusion(LsArena *arena, LsFuzzInput input) {
  LsTimeline *timeline = read_as(arena, input, NULL, ls_load_source);
  if (timeline)
    compile(arena, timeline, ls_machine_open(arena, "ascend910b3", NULL), input.cancellable);
  return timeline != NULL;
}

static gboolean run_passes(LsArena *arena, LsFuzzInput input) {
  LsTimeline *timeline = read_as(arena, input, NULL, ls_load_script);
  int step = timeline ? ls_timeline_last_shown_step(timeline) : -1;
  const LsModule *module = step >= 0 ? ls_timeline_snapshot(timeline, step)->module : NULL;
  if (!module)
    return FALSE;
  ls_generate(arena, module, (LsCodegenOptions){.target = LS_TARGET_C});
  ls_generate(arena, module, (LsCodegenOptions){.target = LS_TARGET_CUDA});
  g_autoptr(LsVerifier) verifier = ls_verifier_new(timeline);
  ls_verifier_check(verifier, arena, step, input.cancellable);
  return TRUE;
}

const LsFuzzTarget ls_fuzz_targets[] = {
    {"python", run_python},
    {"script", run_script},
    {"any", run_any},
    {"legacy", run_legacy, .is_quick = TRUE},
    {"log", run_log},
    {"prototext", run_prototext, .is_quick = TRUE},
    {"ascgraph", run_ascgraph, .is_quick = TRUE},
    {"sycl", run_sycl, .is_quick = TRUE},
    {"trace", run_trace},
    {"objects", run_objects, .is_quick = TRUE},
    {"directory", run_directory},
    {"npy", run_npy, .is_quick = TRUE},
    {"flags", run_flags, .is_quick = TRUE},
    {"machine", run_machine},
    {"lesson", run_lesson, .is_quick = TRUE},
    {"fusion", run_fusion},
    {"passes", run_passes},
    {0},
};

const LsFuzzTarget *ls_fuzz_target_find(const char *name) {
  for (const LsFuzzTarget *target = ls_fuzz_targets; target->name; target++)
    if (g_strcmp0(target->name, name) == 0)
      return target;
  return NULL;
}
