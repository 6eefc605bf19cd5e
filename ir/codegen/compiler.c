#include "ir/codegen/compiler.h"

#include "ir/codegen/signature.h"

gboolean ls_native_check_in_time(LsNativeOptions options, LsChildOutcome outcome, const char *what,
                                 GError **error) {
  if (g_cancellable_set_error_if_cancelled(options.cancellable, error))
    return FALSE;
  char limit[G_ASCII_DTOSTR_BUF_SIZE];
  if (outcome.timed_out)
    g_set_error(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_TIMEOUT, "%s was stopped after %s s", what,
                g_ascii_formatd(limit, sizeof limit, "%g", options.seconds));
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

static gboolean compile(LsArena *arena, LsNativeOptions options, GStrv compiler, LsCBuild build,
                        const char *usual_flags, GError **error) {
  g_autofree char *flags = g_strconcat(usual_flags, " ", build.flags, NULL);
  g_auto(GStrv) flag_words = g_strsplit(g_strstrip(flags), " ", -1);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)compiler);
  g_strv_builder_add_many(builder, "-w", "-o", build.output, NULL);
  LS_EACH (source, build.sources)
    g_strv_builder_add(builder, source);
  g_strv_builder_add(builder, "-lm");
  g_strv_builder_addv(builder, (const char **)flag_words);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  g_autoptr(GSubprocess) child =
      ls_child_start((LsChildCommand){(const char *const *)argv, build.folder, -1}, error);
  if (!child)
    return FALSE;
  LsChildOutcome outcome = ls_child_wait(arena, child, options.seconds, options.cancellable);
  if (!ls_native_check_in_time(options, outcome, "the C compiler", error))
    return FALSE;
  if (outcome.signal || outcome.status)
    g_set_error(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_COMPILER, "the C compiler `%s` failed%s%s",
                options.compiler, *outcome.output ? ":\n" : "", outcome.output);
  return !outcome.signal && !outcome.status;
}

gboolean ls_c_build(LsArena *arena, LsNativeOptions options, LsCBuild build, GError **error) {
  const char *from_environment = g_getenv("CC");
  if (!options.compiler)
    options.compiler = from_environment && *from_environment ? from_environment : "cc";
  options.seconds = MAX(options.seconds, LS_NATIVE_DEFAULT_SECONDS);
  g_auto(GStrv) compiler = find_compiler(options.compiler, error);
  if (!compiler)
    return FALSE;
  g_autoptr(GError) first = NULL;
  if (compile(arena, options, compiler, build, LS_C_FLAGS, &first))
    return TRUE;
  /* A compiler without OpenMP, or without -march=native, still gives the right values. */
  if (g_error_matches(first, LS_NATIVE_ERROR, LS_NATIVE_ERROR_COMPILER))
    return compile(arena, options, compiler, build, LS_C_PORTABLE_FLAGS, error);
  g_propagate_error(error, g_steal_pointer(&first));
  return FALSE;
}
