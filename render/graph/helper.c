#include "render/graph/helper.h"

#include "ir/core/write-file.h"
#include "render/graph/dot.h"
#include "render/graph/wire.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HELPER_NAME "loopscope-layout"
#define DEFAULT_TIMEOUT_MS 60000

static char *find_helper(void) {
  const char *chosen = g_getenv("LOOPSCOPE_LAYOUT");
  if (chosen)
    return g_strdup(chosen);
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  if (!program)
    return g_strdup(HELPER_NAME);
  g_autofree char *folder = g_path_get_dirname(program);
  return g_build_filename(folder, HELPER_NAME, NULL);
}

/* The request is a file in memory, since a pipe to a helper that has died would raise SIGPIPE. */
static int open_request(GBytes *bytes, GError **error) {
  gsize size;
  const void *data = g_bytes_get_data(bytes, &size);
  int fd = memfd_create("picture", MFD_CLOEXEC);
  if (fd >= 0 && pwrite(fd, data, size, 0) == (gssize)size)
    return fd;
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "cannot hand the graph to its layout: %s",
              g_strerror(errno));
  if (fd >= 0)
    close(fd);
  return -1;
}

static GSubprocess *start_helper(GBytes *input, const char *format, const char *style,
                                 GError **error) {
  int request = open_request(input, error);
  if (request < 0)
    return NULL;
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_subprocess_launcher_take_stdin_fd(launcher, request);
  g_autofree char *helper = find_helper();
  GSubprocess *process = g_subprocess_launcher_spawn(launcher, error, helper, format, style, NULL);
  if (!process)
    g_prefix_error(error, "cannot start the layout helper: ");
  return process;
}

static void keep_result(GObject *process G_GNUC_UNUSED, GAsyncResult *result, void *slot) {
  *(GAsyncResult **)slot = g_object_ref(result);
}

static gboolean cancel(void *cancellable) {
  g_cancellable_cancel(cancellable);
  return G_SOURCE_REMOVE;
}

static gboolean pass_cancel_on(GCancellable *from G_GNUC_UNUSED, void *to) {
  return cancel(to);
}

static GSource *attach(GSource *source, GSourceFunc callback, void *data, GMainContext *context) {
  g_source_set_callback(source, callback, data, NULL);
  g_source_attach(source, context);
  return source;
}

/* Waits for all of the helper's output. Gives FALSE if time runs out or the user cancels. */
static gboolean collect(GSubprocess *process, int timeout_ms, GCancellable *cancellable,
                        GBytes **output, GBytes **complaint) {
  g_autoptr(GMainContext) context = g_main_context_new();
  g_autoptr(GMainContextPusher) pusher G_GNUC_UNUSED = g_main_context_pusher_new(context);
  g_autoptr(GCancellable) stop = g_cancellable_new();
  g_autoptr(GSource) timer = attach(g_timeout_source_new(timeout_ms), cancel, stop, context);
  g_autoptr(GSource) watch =
      attach(g_cancellable_source_new(cancellable), G_SOURCE_FUNC(pass_cancel_on), stop, context);
  g_autoptr(GAsyncResult) result = NULL;
  g_subprocess_communicate_async(process, NULL, stop, keep_result, &result);
  while (!result)
    g_main_context_iteration(context, TRUE);
  g_source_destroy(timer);
  g_source_destroy(watch);

  gboolean finished = g_subprocess_communicate_finish(process, result, output, complaint, NULL);
  if (!finished) {
    g_subprocess_force_exit(process);
    g_subprocess_wait(process, NULL, NULL);
  }
  /* Reads that were cut short still hold the process until they have been dispatched. */
  while (g_main_context_iteration(context, FALSE))
    ;
  return finished;
}

static void report_failure(GSubprocess *process, GBytes *complaint, GError **error) {
  if (g_subprocess_get_if_signaled(process)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "the layout helper died: %s",
                g_strsignal(g_subprocess_get_term_sig(process)));
    return;
  }
  gsize size;
  const char *text = g_bytes_get_data(complaint, &size);
  g_autofree char *cause = g_utf8_make_valid(size ? text : "it gave no reason", size ? size : -1UL);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "the layout helper failed: %s",
              g_strstrip(cause));
}

/* @task is what it does, for the message if time runs out. */
static GBytes *ask_helper(GBytes *input, const char *format, const char *style, const char *task,
                          LsGraphOptions options, GError **error) {
  int timeout_ms = options.timeout_ms > 0 ? options.timeout_ms : DEFAULT_TIMEOUT_MS;
  g_autoptr(GSubprocess) process = start_helper(input, format, style, error);
  if (!process)
    return NULL;
  g_autoptr(GBytes) output = NULL;
  g_autoptr(GBytes) complaint = NULL;
  if (!collect(process, timeout_ms, options.cancellable, &output, &complaint)) {
    if (!g_cancellable_set_error_if_cancelled(options.cancellable, error))
      g_set_error(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, "gave up %s after %d ms", task,
                  timeout_ms);
    return NULL;
  }
  if (!g_subprocess_get_successful(process)) {
    report_failure(process, complaint, error);
    return NULL;
  }
  return g_steal_pointer(&output);
}

static GBytes *run_helper(const LsPicture *picture, const char *format, const LsGraphOptions *given,
                          GError **error) {
  LsGraphOptions options = given ? *given : (LsGraphOptions){0};
  g_autoptr(GBytes) input = ls_picture_to_bytes(picture);
  g_autofree char *task = g_strdup_printf("laying out %d nodes", picture->nodes.len);
  return ask_helper(input, format, options.dark ? "dark" : "light", task, options, error);
}

GBytes *ls_helper_paint(GBytes *sketch, const char *format, GCancellable *cancellable,
                        GError **error) {
  return ask_helper(sketch, format, "sketch", "painting",
                    (LsGraphOptions){.cancellable = cancellable}, error);
}

LsGraphLayout *ls_graph_lay_out(LsArena *arena, const LsPicture *picture,
                                const LsGraphOptions *options, GError **error) {
  g_autoptr(GBytes) reply = run_helper(picture, "layout", options, error);
  if (!reply)
    return NULL;
  LsGraphLayout *layout = ls_graph_layout_from_bytes(arena, picture, reply);
  if (!layout)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                "the layout helper's answer does not fit the graph");
  return layout;
}

const char *ls_graph_format_of(const char *path, GError **error) {
  static const char *const formats[] = {"svg", "png", "pdf", "dot"};
  const char *dot = strrchr(path, '.');
  for (gsize i = 0; dot && i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strcasecmp(dot + 1, formats[i]) == 0)
      return formats[i];
  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME,
              "%s: the name of a graph's file ends in .svg, .png, .pdf or .dot", name);
  return NULL;
}

gboolean ls_graph_export(const LsPicture *picture, const char *path, const LsGraphOptions *options,
                         GError **error) {
  const char *format = ls_graph_format_of(path, error);
  if (!format)
    return FALSE;
  g_autoptr(GBytes) contents = g_str_equal(format, "dot")
                                   ? g_string_free_to_bytes(ls_picture_to_dot(picture))
                                   : run_helper(picture, format, options, error);
  if (!contents)
    return FALSE;
  return ls_write_bytes(path, contents, error);
}
