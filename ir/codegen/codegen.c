/* Lowers a module, writes it out, and traces each line back through the passes. */
#include "ir/codegen/codegen.h"

#include "ir/codegen/lower.h"
#include "ir/codegen/lower/threads.h"
#include "ir/codegen/write/writer.h"

typedef struct {
  LsArena *arena;
  GHashTable *sources; /* a node of the given module -> its LsIds, as in LsGenerated.lines */
  GHashTable *parents; /* a node that a pass made -> the node that it was made from */
} Origins;

static LsIds *add_source(Origins *origins, LsId id, LsIds blocks) {
  LsIds *ids = ls_new(origins->arena, LsIds);
  ls_list_push(origins->arena, ids, id);
  ls_list_extend(origins->arena, ids, blocks);
  g_hash_table_insert(origins->sources, GUINT_TO_POINTER(id), ids);
  return ids;
}

static void add_sources(Origins *origins, const LsStmt *stmt, LsIds blocks, gboolean is_root) {
  LsIds *ids = add_source(origins, stmt->id, blocks);
  if (stmt->kind == LS_STMT_ALLOCATE)
    add_source(origins, stmt->buffer->id, blocks);
  if (stmt->kind == LS_STMT_BLOCK) {
    blocks = is_root ? blocks : *ids;
    LS_EACH (buffer, stmt->block.allocations)
      add_source(origins, buffer->id, blocks);
    if (stmt->block.meaning)
      add_sources(origins, stmt->block.meaning, blocks, FALSE);
  }
  for (int i = 0; i < ls_stmt_n_children(stmt); i++)
    add_sources(origins, ls_stmt_child(stmt, i), blocks, FALSE);
}

static LsIds trace_back(const Origins *origins, LsId id) {
  while (id) {
    const LsIds *ids = g_hash_table_lookup(origins->sources, GUINT_TO_POINTER(id));
    if (ids)
      return *ids;
    id = GPOINTER_TO_UINT(g_hash_table_lookup(origins->parents, GUINT_TO_POINTER(id)));
  }
  return (LsIds){0};
}

static void add_parents(Origins *origins, const LsLowered *lowered) {
  LS_EACH (step, lowered->steps)
    LS_EACH (link, step.links)
      if (link.from < link.to)
        g_hash_table_insert(origins->parents, GUINT_TO_POINTER(link.to),
                            GUINT_TO_POINTER(link.from));
}

static void join_lines(const Origins *origins, const LsWriter *writer, LsGenerated *generated) {
  LsCodeLines lines = writer->prelude;
  ls_list_extend(origins->arena, &lines, writer->lines);
  g_autoptr(GString) text = g_string_new(NULL);
  LS_EACH (line, lines) {
    g_string_append_printf(text, "%s\n", line.text);
    ls_list_push(origins->arena, &generated->lines, trace_back(origins, line.origin));
  }
  generated->text = ls_strdup(origins->arena, text->str);
  generated->n_kernels = writer->n_kernels;
}

static void relabel(const Origins *origins, LsDiag *diag) {
  for (int i = 0; i < diag->labels.len; i++) {
    LsIds ids = trace_back(origins, diag->labels.items[i].node);
    if (ids.len > 0)
      diag->labels.items[i].node = ids.items[0];
  }
}

LsGenerated ls_generate(LsArena *arena, const LsModule *module, LsCodegenOptions options) {
  g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) parents = g_hash_table_new(NULL, NULL);
  Origins origins = {arena, sources, parents};
  LS_EACH (func, module->funcs)
    add_sources(&origins, func->root, (LsIds){0}, TRUE);
  LsLowered lowered = ls_lower(arena, module, options);
  add_parents(&origins, &lowered);

  LsGenerated generated = {.diagnostics = lowered.diagnostics};
  if (!lowered.failed_pass) {
    const LsModule *flat = ls_list_last(lowered.steps).module;
    const LsWriter *writer =
        options.target == LS_TARGET_CUDA ? ls_write_cuda(arena, flat) : ls_write_c(arena, flat);
    if (writer->error)
      ls_list_push(arena, &generated.diagnostics, writer->error);
    else
      join_lines(&origins, writer, &generated);
  }
  LS_EACH (diag, generated.diagnostics)
    relabel(&origins, diag);
  return generated;
}

LsTarget ls_natural_target(const LsModule *module) {
  LS_EACH (func, module->funcs)
    if (ls_has_threads(func->root))
      return LS_TARGET_CUDA;
  return LS_TARGET_C;
}

const char *ls_target_name(LsTarget target) {
  return target == LS_TARGET_CUDA ? "cuda" : "c";
}

gboolean ls_target_parse(const char *name, LsTarget *target) {
  *target = g_str_equal(name, "cuda") ? LS_TARGET_CUDA : LS_TARGET_C;
  return g_str_equal(name, ls_target_name(*target));
}
