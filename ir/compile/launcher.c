#include "ir/compile/launcher.h"

#include "ir/codegen/codegen.h"
#include "ir/codegen/signature.h"
#include "ir/codegen/write/names.h"
#include "ir/compile/draft.h"
#include "ir/fusion/schedule.h"
#include "ir/text/read.h"

const LsFunc *ls_kernel_with_open_tiles(LsArena *arena, const LsKernel *kernel) {
  const LsDraft *draft = kernel->problem->build_data;
  LsScheduler scheduler = {arena, draft->inlined.program};
  LsExprs tiles = ls_schedule_open_tiling(&scheduler, kernel->plan,
                                          kernel->problem->machine->hardware.vector_bytes);
  if (scheduler.refusal)
    return NULL;
  LsFunc func = *ls_scheduler_func(&scheduler);
  LS_EACH (tile, tiles)
    ls_list_push(arena, &func.params, (LsParam){tile});
  return ls_func_new(arena, func);
}

/* Numbered, so that it needs no care for the user's names. */
static const char *argument_name(LsArena *arena, LsParams signature, const LsVar *var) {
  for (int i = 0; i < signature.len; i++)
    if (signature.items[i].var == var)
      return ls_format(arena, "%s_%d",
                       ls_c_identifier(arena, signature.items[i].buffer
                                                  ? signature.items[i].buffer->name
                                                  : var->name),
                       i);
  return NULL;
}

static const char *declaration_of(LsArena *arena, LsParams signature, LsParam param) {
  LsType type = param.var->type;
  const char *spelling = type.kind == LS_TYPE_HANDLE                 ? "void *"
                         : ls_type_is_float(type) && type.bits >= 32 ? "double "
                                                                     : "int64_t ";
  return ls_format(arena, "%s%s", spelling, argument_name(arena, signature, param.var));
}

const char *ls_launcher_source(LsArena *arena, const LsKernel *kernel, const char *name) {
  const LsFunc *open = ls_kernel_with_open_tiles(arena, kernel);
  if (!open)
    return NULL;
  open = ls_func_named(arena, open, name);
  const LsModule *module = ls_module_new(arena, (LsModule){LS_LIST_OF(LsFuncs, open)});
  const char *text = ls_generate(arena, module, (LsCodegenOptions){0}).text;
  if (!text)
    return NULL;

  LsParams own = ls_c_signature(arena, kernel->func), all = ls_c_signature(arena, open);
  LsExprs size_vars = ls_func_sizes(arena, kernel->func);
  LsStrings parameters = {0}, sizes = {0}, arguments = {0};
  LS_EACH (param, own)
    ls_list_push(arena, &parameters, declaration_of(arena, own, param));
  LS_EACH (size, size_vars)
    ls_list_push(arena, &sizes, argument_name(arena, own, size));
  int n_tiles = 0;
  LS_EACH (param, all) {
    const char *given = argument_name(arena, own, param.var);
    ls_list_push(arena, &arguments, given ? given : ls_format(arena, "tiles[%d]", n_tiles++));
  }
  return ls_format(arena,
                   "%s\n"
                   "#ifdef _OPENMP\n"
                   "#include <omp.h>\n"
                   "#endif\n"
                   "\n"
                   "int %s_tiling(const int64_t *sizes, int64_t *tiles, int64_t *cores);\n"
                   "\n"
                   "/* Picks tiles for these sizes, and runs the kernel with them. */\n"
                   "void %s_launch(%s) {\n"
                   "  int64_t sizes[] = {%s}, tiles[%d], cores;\n"
                   "  %s_tiling(sizes, tiles, &cores);\n"
                   "#ifdef _OPENMP\n"
                   "  int threads = omp_get_max_threads();\n"
                   "  omp_set_num_threads(cores < threads ? cores : threads);\n"
                   "#endif\n"
                   "  %s(%s);\n"
                   "#ifdef _OPENMP\n"
                   "  omp_set_num_threads(threads);\n"
                   "#endif\n"
                   "}\n",
                   text, name, name, ls_strings_join(arena, parameters, ", "),
                   ls_strings_join(arena, sizes, ", "), MAX(kernel->problem->axes.len, 1), name,
                   ls_c_function_name(arena, module, open),
                   ls_strings_join(arena, arguments, ", "));
}
