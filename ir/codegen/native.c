/* The arrays travel in one file, which the child maps. Each ends at a page that may not be touched,
 * so running off its end is a crash and not a wrong answer. The folder that holds all this is
 * removed as soon as the child has started, so even an interrupted run leaves nothing behind. */
#include "ir/codegen/native.h"

#include "ir/codegen/workshop.h"

G_DEFINE_QUARK(ls_native_error, ls_native_error)

static const char *write_main(const LsWorkshop *workshop, const char *call) {
  g_autoptr(GString) text = g_string_new("#include <sys/mman.h>\n\nint main(void) {\n");
  g_string_append_printf(text,
                         "  char *file = mmap(0, %" G_GINT64_FORMAT
                         ", PROT_READ | PROT_WRITE, MAP_SHARED, 0, 0);\n"
                         "  if (file == MAP_FAILED)\n"
                         "    return perror(\"mmap\"), 1;\n",
                         workshop->file_size);
  LS_EACH (fence, workshop->fences)
    g_string_append_printf(
        text, "  mprotect(file + %" G_GINT64_FORMAT ", %" G_GINT64_FORMAT ", PROT_NONE);\n", fence,
        LS_FENCE_BYTES);
  return ls_format(workshop->arena, "%s  %s;\n}\n", text->str, call);
}

gboolean ls_native_run(LsArena *arena, const LsFunc *func, LsArguments *arguments,
                       LsNativeOptions options, GError **error) {
  g_autoptr(LsArena) lease = ls_arena_new();
  LsWorkshop *workshop = ls_workshop_open(lease, arguments, options, error);
  const char *call;
  const char *source = workshop ? ls_workshop_generate(arena, workshop, func, &call, error) : NULL;
  if (!source)
    return FALSE;
  source = ls_format(arena, "%s\n%s", source, write_main(workshop, call));
  if (!ls_workshop_build(workshop, source, "kernel", "", error) ||
      !ls_workshop_send(workshop, 0, error))
    return FALSE;
  g_autoptr(GSubprocess) child = ls_workshop_start(workshop, "kernel", "", error);
  ls_workshop_remove_folder(workshop);
  return child && ls_workshop_wait(workshop, child, error) && ls_workshop_receive(workshop, error);
}
