/* The arrays travel in one file, which the child maps. Each ends at a page that may not be touched,
 * so running off its end is a crash and not a wrong answer. The folder that holds all this is
 * removed as soon as the child has started, so even an interrupted run leaves nothing behind. */
#include "ir/codegen/native.h"

#include "ir/codegen/child.h"
#include "ir/codegen/signature.h"
#include "ir/codegen/write/names.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define PAGE ((gint64)1 << 16)
#define ALIGNMENT 64

G_DEFINE_QUARK(ls_native_error, ls_native_error)

typedef struct {
  LsArena *arena;
  LsNativeOptions options;
  const LsArguments *arguments;
  LsIntegers starts, fences; /* for each argument: where it lies in the file, and the page after */
  gint64 file_size;
  char *folder;
  int file;
} Run;

static gint64 round_up(gint64 bytes, gint64 unit) {
  return (bytes + unit - 1) / unit * unit;
}

static gint64 array_bytes(const LsArray *array) {
  return array->capacity * ls_lane_bytes(array->type);
}

static void lay_out(Run *run) {
  run->file_size = PAGE;
  LS_EACH (argument, run->arguments->params) {
    gint64 bytes = round_up(array_bytes(argument.array), ALIGNMENT);
    gint64 fence = round_up(run->file_size + bytes, PAGE);
    ls_list_push(run->arena, &run->starts, fence - bytes);
    ls_list_push(run->arena, &run->fences, fence);
    run->file_size = fence + PAGE;
  }
}

/* A scalar's value comes from the file as well, in the type that the function takes. */
static const char *argument_text(const Run *run, LsParam param, int position) {
  LsArena *arena = run->arena;
  if (position >= run->starts.len) {
    gint64 size = 0;
    ls_arguments_evaluate(arena, run->arguments, param.var, &size);
    return ls_format(arena, "%" G_GINT64_FORMAT, size);
  }
  const char *address =
      ls_format(arena, "(void *)(file + %" G_GINT64_FORMAT ")", run->starts.items[position]);
  if (param.buffer || param.var->type.kind == LS_TYPE_HANDLE)
    return address;
  LsType type = param.var->type;
  if (ls_type_is_float(type) && type.bits >= 32)
    return ls_format(arena, "*(%s *)%s", type.bits == 32 ? "float" : "double", address);
  return ls_format(arena, "*(int%d_t *)%s", 8 * ls_lane_bytes(type), address);
}

static const char *write_main(const Run *run, const LsModule *module, const LsFunc *func) {
  g_autoptr(GString) text = g_string_new("#include <sys/mman.h>\n\nint main(void) {\n");
  g_string_append_printf(text,
                         "  char *file = mmap(0, %" G_GINT64_FORMAT
                         ", PROT_READ | PROT_WRITE, MAP_SHARED, 0, 0);\n"
                         "  if (file == MAP_FAILED)\n"
                         "    return perror(\"mmap\"), 1;\n",
                         run->file_size);
  LS_EACH (fence, run->fences)
    g_string_append_printf(
        text, "  mprotect(file + %" G_GINT64_FORMAT ", %" G_GINT64_FORMAT ", PROT_NONE);\n", fence,
        PAGE);
  LsParams params = ls_c_signature(run->arena, func);
  LsStrings arguments = {0};
  for (int i = 0; i < params.len; i++)
    ls_list_push(run->arena, &arguments, argument_text(run, params.items[i], i));
  return ls_format(run->arena, "%s  %s(%s);\n}\n", text->str,
                   ls_c_function_name(run->arena, module, func),
                   ls_strings_join(run->arena, arguments, ", "));
}

static const char *write_program(const Run *run, const LsFunc *func, GError **error) {
  const LsModule *module =
      ls_module_new(run->arena, (LsModule){.funcs = LS_LIST_OF(LsFuncs, func)});
  LsGenerated generated = ls_generate(run->arena, module, run->options.codegen);
  if (generated.text)
    return ls_format(run->arena, "%s\n%s", generated.text, write_main(run, module, func));
  g_set_error_literal(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_GENERATE,
                      ls_list_last(generated.diagnostics)->message);
  return NULL;
}

static const char *in_folder(const Run *run, const char *name) {
  return ls_format(run->arena, "%s/%s", run->folder, name);
}

static gboolean check_in_time(const Run *run, LsChildOutcome outcome, const char *what,
                              GError **error) {
  if (g_cancellable_set_error_if_cancelled(run->options.cancellable, error))
    return FALSE;
  char limit[G_ASCII_DTOSTR_BUF_SIZE];
  if (outcome.timed_out)
    g_set_error(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_TIMEOUT, "%s was stopped after %s s", what,
                g_ascii_formatd(limit, sizeof limit, "%g", run->options.seconds));
  return !outcome.timed_out;
}

/* The words of the compiler's command, with the first made absolute. NULL if there is none. */
static GStrv find_compiler(const char *command, GError **error) {
  g_auto(GStrv) words = NULL;
  char *path =
      g_shell_parse_argv(command, NULL, &words, NULL) ? g_find_program_in_path(words[0]) : NULL;
  if (!path) {
    g_set_error(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_COMPILER,
                "there is no C compiler `%s`; install one, or name it in CC", command);
    return NULL;
  }
  g_free(words[0]);
  words[0] = path;
  return g_steal_pointer(&words);
}

static gboolean compile(const Run *run, GStrv compiler, const char *flags, GError **error) {
  g_auto(GStrv) flag_words = g_strsplit(flags, " ", -1);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)compiler);
  g_strv_builder_addv(builder, (const char **)flag_words);
  g_strv_builder_add_many(builder, "-w", "-o", "kernel", "kernel.c", "-lm", NULL);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  g_autoptr(GSubprocess) child =
      ls_child_start((LsChildCommand){(const char *const *)argv, run->folder, -1}, error);
  if (!child)
    return FALSE;
  LsChildOutcome outcome =
      ls_child_wait(run->arena, child, MAX(run->options.seconds, LS_NATIVE_DEFAULT_SECONDS),
                    run->options.cancellable);
  if (!check_in_time(run, outcome, "the C compiler", error))
    return FALSE;
  if (outcome.signal || outcome.status)
    g_set_error(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_COMPILER, "the C compiler `%s` failed%s%s",
                run->options.compiler, *outcome.output ? ":\n" : "", outcome.output);
  return !outcome.signal && !outcome.status;
}

static gboolean build(const Run *run, const char *program, GError **error) {
  g_auto(GStrv) compiler = find_compiler(run->options.compiler, error);
  if (!compiler || !g_file_set_contents_full(in_folder(run, "kernel.c"), program, -1,
                                             G_FILE_SET_CONTENTS_NONE, 0600, error))
    return FALSE;
  g_autoptr(GError) first = NULL;
  if (compile(run, compiler, LS_C_FLAGS, &first))
    return TRUE;
  /* A compiler without OpenMP, or without -march=native, still gives the right values. */
  if (g_error_matches(first, LS_NATIVE_ERROR, LS_NATIVE_ERROR_COMPILER))
    return compile(run, compiler, LS_C_PORTABLE_FLAGS, error);
  g_propagate_error(error, g_steal_pointer(&first));
  return FALSE;
}

static gboolean fail_with_errno(GError **error) {
  int code = errno;
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code),
              "cannot pass the arrays through %s: %s", g_get_tmp_dir(), g_strerror(code));
  return FALSE;
}

static gboolean transfer(const Run *run, gboolean to_file, GError **error) {
  for (int i = 0; i < run->starts.len; i++) {
    const LsArgument *argument = &run->arguments->params.items[i];
    gint64 bytes = to_file || argument->is_output ? array_bytes(argument->array) : 0;
    for (gint64 done = 0, moved; done < bytes; done += moved) {
      char *data = (char *)argument->array->data + done;
      off_t at = run->starts.items[i] + done;
      moved = to_file ? pwrite(run->file, data, bytes - done, at)
                      : pread(run->file, data, bytes - done, at);
      if (moved <= 0)
        return fail_with_errno(error);
    }
  }
  return TRUE;
}

static void remove_folder(Run *run) {
  g_autoptr(GDir) dir = run->folder ? g_dir_open(run->folder, 0, NULL) : NULL;
  for (const char *name; dir && (name = g_dir_read_name(dir));)
    g_remove(in_folder(run, name));
  if (run->folder)
    g_rmdir(run->folder);
  g_clear_pointer(&run->folder, g_free);
}

static gboolean execute(Run *run, GError **error) {
  run->file = g_open(in_folder(run, "arrays"), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (run->file < 0 || ftruncate(run->file, run->file_size) != 0)
    return fail_with_errno(error);
  if (!transfer(run, TRUE, error))
    return FALSE;
  const char *argv[] = {in_folder(run, "kernel"), NULL};
  g_autoptr(GSubprocess) child =
      ls_child_start((LsChildCommand){argv, run->folder, run->file}, error);
  remove_folder(run);
  if (!child)
    return FALSE;

  LsChildOutcome outcome =
      ls_child_wait(run->arena, child, run->options.seconds, run->options.cancellable);
  if (!check_in_time(run, outcome, "the compiled program", error))
    return FALSE;
  if (!outcome.signal && !outcome.status)
    return transfer(run, FALSE, error);
  const char *cause = *outcome.output  ? outcome.output
                      : outcome.signal ? g_strsignal(outcome.signal)
                                       : "it gave no reason";
  g_set_error(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_CRASH,
              "the compiled program crashed: %s; the interpreter can tell where", cause);
  return FALSE;
}

gboolean ls_native_run(LsArena *arena, const LsFunc *func, LsArguments *arguments,
                       LsNativeOptions options, GError **error) {
  const char *from_environment = g_getenv("CC");
  if (!options.compiler)
    options.compiler = from_environment && *from_environment ? from_environment : "cc";
  if (options.seconds <= 0)
    options.seconds = LS_NATIVE_DEFAULT_SECONDS;
  Run run = {.arena = arena, .options = options, .arguments = arguments, .file = -1};
  lay_out(&run);
  const char *program = write_program(&run, func, error);
  if (!program)
    return FALSE;

  run.folder = g_dir_make_tmp("loopscope-XXXXXX", error);
  gboolean succeeded = run.folder && build(&run, program, error) && execute(&run, error);
  remove_folder(&run);
  if (run.file >= 0)
    close(run.file);
  return succeeded;
}
