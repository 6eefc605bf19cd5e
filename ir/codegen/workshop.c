#include "ir/codegen/workshop.h"

#include "ir/codegen/compiler.h"
#include "ir/codegen/signature.h"
#include "ir/codegen/write/names.h"
#include "ir/core/remove-tree.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define ALIGNMENT 64

static gint64 round_up(gint64 bytes, gint64 unit) {
  return (bytes + unit - 1) / unit * unit;
}

static gint64 array_bytes(const LsArray *array) {
  return array->capacity * ls_lane_bytes(array->type);
}

static void lay_out(LsWorkshop *workshop) {
  workshop->file_size = LS_FENCE_BYTES;
  LS_EACH (argument, workshop->arguments->params) {
    gint64 bytes = round_up(array_bytes(argument.array), ALIGNMENT);
    gint64 fence = round_up(workshop->file_size + bytes, LS_FENCE_BYTES);
    ls_list_push(workshop->arena, &workshop->starts, fence - bytes);
    ls_list_push(workshop->arena, &workshop->fences, fence);
    workshop->file_size = fence + LS_FENCE_BYTES;
  }
}

/* A scalar's value comes from the file as well, in the type that the function takes. */
static const char *argument_text(LsArena *arena, const LsWorkshop *workshop, LsParam param,
                                 int position) {
  if (position >= workshop->starts.len) {
    gint64 size = 0;
    ls_arguments_evaluate(arena, workshop->arguments, param.var, &size);
    return ls_format(arena, "%" G_GINT64_FORMAT, size);
  }
  const char *address =
      ls_format(arena, "(void *)(file + %" G_GINT64_FORMAT ")", workshop->starts.items[position]);
  if (param.buffer || param.var->type.kind == LS_TYPE_HANDLE)
    return address;
  LsType type = param.var->type;
  if (ls_type_is_float(type) && type.bits >= 32)
    return ls_format(arena, "*(%s *)%s", type.bits == 32 ? "float" : "double", address);
  return ls_format(arena, "*(int%d_t *)%s", 8 * ls_lane_bytes(type), address);
}

const char *ls_workshop_generate(LsArena *arena, const LsWorkshop *workshop, const LsFunc *func,
                                 const char **call, GError **error) {
  const LsModule *module = ls_module_new(arena, (LsModule){.funcs = LS_LIST_OF(LsFuncs, func)});
  LsGenerated generated = ls_generate(arena, module, workshop->options.codegen);
  if (!generated.text) {
    g_set_error_literal(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_GENERATE,
                        ls_list_last(generated.diagnostics)->message);
    return NULL;
  }
  LsParams params = ls_c_signature(arena, func);
  LsStrings arguments = {0};
  for (int i = 0; i < params.len; i++)
    ls_list_push(arena, &arguments, argument_text(arena, workshop, params.items[i], i));
  *call = ls_format(arena, "%s(%s)", ls_c_function_name(arena, module, func),
                    ls_strings_join(arena, arguments, ", "));
  return generated.text;
}

static const char *in_folder(const LsWorkshop *workshop, const char *name) {
  return ls_format(workshop->arena, "%s/%s", workshop->folder, name);
}

static GStrv words_of(const char *text) {
  g_autofree char *copy = g_strdup(text);
  return g_strsplit(g_strstrip(copy), " ", -1);
}

gboolean ls_workshop_build(const LsWorkshop *workshop, const char *source, const char *name,
                           const char *flags, GError **error) {
  /* GLib would write over the last source without cutting it short. */
  g_remove(in_folder(workshop, "kernel.c"));
  LsCBuild build = {workshop->folder, LS_LIST_OF(LsStrings, "kernel.c"), name, flags};
  return g_file_set_contents_full(in_folder(workshop, "kernel.c"), source, -1,
                                  G_FILE_SET_CONTENTS_NONE, 0600, error) &&
         ls_c_build(workshop->arena, workshop->options, build, error);
}

static gboolean fail_with_errno(GError **error) {
  int code = errno;
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code),
              "cannot pass the arrays through %s: %s", g_get_tmp_dir(), g_strerror(code));
  return FALSE;
}

static gboolean transfer(int file, gboolean to_file, gint64 offset, char *data, gint64 bytes,
                         GError **error) {
  for (gint64 done = 0, moved; done < bytes; done += moved) {
    moved = to_file ? pwrite(file, data + done, bytes - done, offset + done)
                    : pread(file, data + done, bytes - done, offset + done);
    if (moved <= 0)
      return fail_with_errno(error);
  }
  return TRUE;
}

static gboolean transfer_arrays(const LsWorkshop *workshop, gboolean to_file, GError **error) {
  for (int i = 0; i < workshop->starts.len; i++) {
    const LsArgument *argument = &workshop->arguments->params.items[i];
    gint64 bytes = to_file || argument->is_output ? array_bytes(argument->array) : 0;
    if (!transfer(workshop->file, to_file, workshop->starts.items[i], argument->array->data, bytes,
                  error))
      return FALSE;
  }
  return TRUE;
}

gboolean ls_workshop_send(LsWorkshop *workshop, gint64 spare_bytes, GError **error) {
  const char *path = in_folder(workshop, "arrays");
  workshop->file = g_open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (workshop->file < 0 || g_remove(path) != 0 ||
      ftruncate(workshop->file, workshop->file_size + spare_bytes) != 0)
    return fail_with_errno(error);
  return transfer_arrays(workshop, TRUE, error);
}

gboolean ls_workshop_read(const LsWorkshop *workshop, gint64 offset, void *data, gint64 bytes,
                          GError **error) {
  return transfer(workshop->file, FALSE, offset, data, bytes, error);
}

gboolean ls_workshop_receive(const LsWorkshop *workshop, GError **error) {
  return transfer_arrays(workshop, FALSE, error);
}

GSubprocess *ls_workshop_start(const LsWorkshop *workshop, const char *name, const char *arguments,
                               GError **error) {
  g_auto(GStrv) words = words_of(arguments);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, in_folder(workshop, name));
  g_strv_builder_addv(builder, (const char **)words);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  return ls_child_start(
      (LsChildCommand){(const char *const *)argv, workshop->folder, workshop->file}, error);
}

gboolean ls_workshop_wait(const LsWorkshop *workshop, GSubprocess *child, GError **error) {
  LsChildOutcome outcome = ls_child_wait(workshop->arena, child, workshop->options.seconds,
                                         workshop->options.cancellable);
  if (!ls_native_check_in_time(workshop->options, outcome, "the compiled program", error))
    return FALSE;
  if (!outcome.signal && !outcome.status)
    return TRUE;
  const char *cause = *outcome.output  ? outcome.output
                      : outcome.signal ? g_strsignal(outcome.signal)
                                       : "it gave no reason";
  g_set_error(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_CRASH,
              "the compiled program crashed: %s; the interpreter can tell where", cause);
  return FALSE;
}

void ls_workshop_remove_folder(LsWorkshop *workshop) {
  if (workshop->folder)
    ls_remove_tree(workshop->folder);
  g_clear_pointer(&workshop->folder, g_free);
}

static void clear_away(void *data) {
  LsWorkshop *workshop = data;
  ls_workshop_remove_folder(workshop);
  if (workshop->file >= 0)
    close(workshop->file);
}

LsWorkshop *ls_workshop_open(LsArena *arena, const LsArguments *arguments, LsNativeOptions options,
                             GError **error) {
  if (options.seconds <= 0)
    options.seconds = LS_NATIVE_DEFAULT_SECONDS;
  LsWorkshop *workshop = ls_arena_adopt(arena, ls_new(arena, LsWorkshop), clear_away);
  *workshop = (LsWorkshop){.arena = arena, .options = options, .arguments = arguments, .file = -1};
  lay_out(workshop);
  workshop->folder = g_dir_make_tmp("loopscope-XXXXXX", error);
  return workshop->folder ? workshop : NULL;
}
