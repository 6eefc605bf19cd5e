/* The moves of a TensorIR schedule. */
#include "ir/core/walk.h"
#include "ir/load/author/forms.h"
#include "ir/schedule/dataflow.h"
#include "ir/timeline/intrinsics.h"

static const LsBlock *block_of(const LsSubject *subject) {
  return &subject->site.stmt->block;
}

static gint64 extent_of(const LsSubject *subject) {
  return subject->nest.items[subject->position].extent;
}

static const char *suggest_factors(const LsSubject *subject) {
  return ls_format(subject->arena, "None, %" G_GINT64_FORMAT,
                   ls_suggest_factor(extent_of(subject)));
}

static const char *suggest_parts(const LsSubject *subject) {
  return ls_format(subject->arena, "%" G_GINT64_FORMAT ", None", MAX(extent_of(subject) / 2, 1));
}

/* One number alone is the inner extent. The list's brackets may be typed or not. */
static const char *spell_factors(LsScriptWriter *writer, const LsSubject *subject G_GNUC_UNUSED,
                                 const char *text) {
  g_auto(GStrv) words = g_strsplit_set(text, ",[]", -1);
  LsStrings factors = {0};
  for (char **word = words; *word; word++)
    if (*g_strstrip(*word))
      ls_list_push(writer->arena, &factors, ls_strdup(writer->arena, *word));
  if (factors.len == 1)
    ls_list_insert(writer->arena, &factors, 0, "None");
  return factors.len > 0 ? ls_strings_join(writer->arena, factors, ", ") : NULL;
}

static void add_loops_of(const LsSubject *subject, LsStmts blocks, LsFormChoices *choices) {
  LsArena *arena = subject->arena;
  LS_EACH (block, blocks) {
    LsStmts loops = ls_site_loops(arena, ls_site_find(arena, subject->site.func, block->id), NULL);
    LS_EACH (loop, loops) {
      const char *label = block == subject->site.stmt
                              ? ls_stmt_name(loop)
                              : ls_format(arena, "%s of %s", ls_stmt_name(loop), block->block.name);
      ls_choices_add(arena, choices, label, LS_LIST_OF(LsIds, loop->id));
    }
  }
}

static LsStmts neighbours(const LsSubject *subject, gboolean later) {
  if (!ls_site_scope(subject->site).stmt)
    return (LsStmts){0};
  return (later ? ls_successors : ls_predecessors)(subject->arena, subject->site, LS_FEEDS);
}

static LsFormChoices offer_consumer_loops(const LsSubject *subject) {
  LsFormChoices choices = {0};
  add_loops_of(subject, neighbours(subject, TRUE), &choices);
  return choices;
}

static LsFormChoices offer_producer_loops(const LsSubject *subject) {
  LsFormChoices choices = {0};
  add_loops_of(subject, neighbours(subject, FALSE), &choices);
  return choices;
}

static LsFormChoices offer_own_loops(const LsSubject *subject) {
  LsFormChoices choices = {0};
  if (ls_site_scope(subject->site).stmt)
    add_loops_of(subject, LS_LIST_OF(LsStmts, subject->site.stmt), &choices);
  return choices;
}

static LsFormChoices choices_of_stmts(LsArena *arena, LsStmts stmts) {
  LsFormChoices choices = {0};
  LS_EACH (stmt, stmts)
    ls_choices_add(arena, &choices, ls_stmt_name(stmt), LS_LIST_OF(LsIds, stmt->id));
  return choices;
}

static LsFormChoices offer_consumers(const LsSubject *subject) {
  return choices_of_stmts(subject->arena, neighbours(subject, TRUE));
}

static LsFormChoices offer_later_loops(const LsSubject *subject) {
  const LsStmt *parent = subject->site.path.items[subject->site.path.len - 2];
  LsStmts siblings = ls_stmt_members(subject->arena, parent), later = {0};
  for (int i = ls_list_find(siblings, subject->site.stmt) + 1; i > 0 && i < siblings.len; i++)
    if (siblings.items[i]->kind == LS_STMT_LOOP)
      ls_list_push(subject->arena, &later, siblings.items[i]);
  return choices_of_stmts(subject->arena, later);
}

/* With an @access, as the pair that some primitives take. */
static void add_buffers(const LsSubject *subject, LsRegions regions, const char *access,
                        LsFormChoices *choices) {
  LsArena *arena = subject->arena;
  for (int i = 0; i < regions.len; i++)
    ls_list_push(arena, choices,
                 (LsFormChoice){regions.items[i].buffer->name,
                                access ? ls_format(arena, "(\"%s\", %d)", access, i)
                                       : ls_format(arena, "%d", i)});
}

static LsFormChoices offer_reads(const LsSubject *subject) {
  LsFormChoices choices = {0};
  add_buffers(subject, block_of(subject)->reads, NULL, &choices);
  return choices;
}

static LsFormChoices offer_writes(const LsSubject *subject) {
  LsFormChoices choices = {0};
  add_buffers(subject, block_of(subject)->writes, NULL, &choices);
  return choices;
}

static LsFormChoices offer_buffers(const LsSubject *subject) {
  LsFormChoices choices = {0};
  add_buffers(subject, block_of(subject)->writes, "write", &choices);
  add_buffers(subject, block_of(subject)->reads, "read", &choices);
  return choices;
}

static LsFormChoices offer_threads(const LsSubject *subject) {
  return ls_choices_of_strings(subject, ls_thread_names());
}

static LsFormChoices offer_types(const LsSubject *subject) {
  return ls_choices_of_strings(
      subject, LS_LIST_OF(LsStrings, "float16", "bfloat16", "float32", "float64", "int8", "int32"));
}

static LsFormChoices offer_intrinsics(const LsSubject *subject) {
  return ls_choices_of_strings(
      subject, ls_timeline_intrinsic_names(subject->arena, subject->desk->timeline));
}

static LsFormChoices offer_annotations(const LsSubject *subject) {
  LsAnnotations annotations =
      subject->is_loop ? subject->site.stmt->loop.annotations : block_of(subject)->annotations;
  LsStrings keys = {0};
  LS_EACH (annotation, annotations)
    ls_list_push(subject->arena, &keys, annotation.key);
  return ls_choices_of_strings(subject, keys);
}

static const char *reversing_map(LsArena *arena, LsStrings names, LsStrings kept) {
  if (kept.len == 0)
    return NULL;
  LsStrings reversed = {0};
  LS_EACH (name, kept)
    ls_list_insert(arena, &reversed, 0, name);
  return ls_format(arena, "lambda %s: (%s%s)", ls_strings_join(arena, names, ", "),
                   ls_strings_join(arena, reversed, ", "), kept.len == 1 ? "," : "");
}

static LsStrings index_names(LsArena *arena, int count) {
  LsStrings names = {0};
  for (int i = 0; i < count; i++)
    ls_list_push(arena, &names,
                 count <= 4 ? ls_format(arena, "%c", 'i' + i) : ls_format(arena, "i%d", i));
  return names;
}

static const char *suggest_buffer_map(const LsSubject *subject) {
  LsRegions writes = block_of(subject)->writes;
  LsStrings names = index_names(subject->arena, writes.len > 0 ? writes.items[0].ranges.len : 0);
  return reversing_map(subject->arena, names, names);
}

static const char *suggest_axis_map(const LsSubject *subject) {
  LsStrings names = index_names(subject->arena, block_of(subject)->axes.len);
  return reversing_map(subject->arena, names, names);
}

/* From the block's axes to those of them that index the first of @regions, in reverse. */
static const char *suggest_copy_map(const LsSubject *subject, LsRegions regions) {
  LsAxes axes = block_of(subject)->axes;
  LsStrings names = index_names(subject->arena, axes.len), used = {0};
  for (int i = 0; i < axes.len && regions.len > 0; i++)
    LS_EACH (range, regions.items[0].ranges)
      if (ls_expr_uses(range.min, axes.items[i].var) && !ls_list_has(used, names.items[i]))
        ls_list_push(subject->arena, &used, names.items[i]);
  return reversing_map(subject->arena, names, used);
}

static const char *suggest_read_map(const LsSubject *subject) {
  return suggest_copy_map(subject, block_of(subject)->reads);
}

static const char *suggest_write_map(const LsSubject *subject) {
  return suggest_copy_map(subject, block_of(subject)->writes);
}

static const char *suggest_axis_order(const LsSubject *subject) {
  LsStrings order = {0};
  for (int i = block_of(subject)->axes.len - 1; i >= 0; i--)
    ls_list_push(subject->arena, &order, ls_format(subject->arena, "%d", i));
  return order.len > 1 ? ls_strings_join(subject->arena, order, ", ") : NULL;
}

static const char *suggest_padding(const LsSubject *subject) {
  LsStrings multiples = {0};
  for (int i = 0; i < block_of(subject)->axes.len; i++)
    ls_list_push(subject->arena, &multiples, "32");
  return multiples.len > 0 ? ls_strings_join(subject->arena, multiples, ", ") : NULL;
}

static const char *spell_string(LsScriptWriter *writer, const LsSubject *subject G_GNUC_UNUSED,
                                const char *text) {
  return ls_script_string(&writer->proposal, text);
}

#define NO_AXES "it has no axes"
#define NO_READS "it reads no buffer"
#define NO_WRITES "it writes no buffer"
#define MAP_HINT "from the block's axes to the new indices"

static const LsFieldSpec factors = {"Factors", "outermost first; `None` takes what is left",
                                    .suggest = suggest_factors, .spell = spell_factors};
static const LsFieldSpec parts = {"Lengths", "in order; `None` takes what is left",
                                  .suggest = suggest_parts, .spell = spell_factors};
static const LsFieldSpec thread = {"Thread", .offer = offer_threads};
static const LsFieldSpec factor_axis = {
    "Position", "of the new dimension in the buffer of partial results", .suggestion = "0"};
static const LsFieldSpec intrinsic = {"Intrinsic", .offer = offer_intrinsics,
                                      .lack = "there is no intrinsic"};
static const LsFieldSpec later_loop = {"With", .offer = offer_later_loops,
                                       .lack = "no loop follows it in the same body"};
static const LsFieldSpec consumer_loop = {"Loop", .offer = offer_consumer_loops,
                                          .lack = "no block in a loop reads what it writes"};
static const LsFieldSpec producer_loop = {"Loop", .offer = offer_producer_loops,
                                          .lack = "no block in a loop writes what it reads"};
static const LsFieldSpec own_loop = {"Loop", .offer = offer_own_loops,
                                     .lack = "it has no loop around it"};
static const LsFieldSpec epilogue = {"Epilogue", .offer = offer_consumers,
                                     .lack = "no block reads what it writes"};
static const LsFieldSpec read_buffer = {"Buffer", .offer = offer_reads, .lack = NO_READS};
static const LsFieldSpec written_buffer = {"Buffer", .offer = offer_writes, .lack = NO_WRITES};
static const LsFieldSpec any_buffer = {"Buffer", .offer = offer_buffers, .lack = NO_WRITES};
static const LsFieldSpec dimension = {"Dimension", "of the buffer, from 0", .suggestion = "0"};
static const LsFieldSpec element_type = {"Type", .offer = offer_types};
static const LsFieldSpec buffer_map = {"Map", "from the old indices to the new", .lack = NO_WRITES,
                                       .suggest = suggest_buffer_map};
static const LsFieldSpec axis_map = {"Map", MAP_HINT, .lack = NO_AXES, .suggest = suggest_axis_map};
static const LsFieldSpec read_map = {"Map", MAP_HINT, .lack = NO_READS,
                                     .suggest = suggest_read_map};
static const LsFieldSpec write_map = {"Map", MAP_HINT, .lack = NO_WRITES,
                                      .suggest = suggest_write_map};
static const LsFieldSpec axis_order = {"Order", "the positions of the axes, from 0",
                                       .lack = "it has fewer than two axes",
                                       .suggest = suggest_axis_order};
static const LsFieldSpec padding = {"Multiples", "one for each axis", .lack = NO_AXES,
                                    .suggest = suggest_padding};
static const LsFieldSpec new_key = {"Key", .suggestion = "pragma_auto_unroll_max_step",
                                    .spell = spell_string};
static const LsFieldSpec new_value = {"Value", "a number, or a string in quotes",
                                      .suggestion = "16"};
static const LsFieldSpec old_key = {"Key", .offer = offer_annotations,
                                    .lack = "it has no annotation"};

static const LsForm forms[] = {
    {"split", LS_ON_LOOP, "$s, factors=[$0]", {&factors}, "$s_#"},
    {"fuse", LS_ON_LOOP, "$s, $0", {&ls_field_inner_loops}, "$s_$0_fused"},
    {"reorder", LS_ON_LOOP, "$0", {&ls_field_order}},
    {"parallel", LS_ON_LOOP, "$s"},
    {"vectorize", LS_ON_LOOP, "$s"},
    {"unroll", LS_ON_LOOP, "$s"},
    {"bind", LS_ON_LOOP, "$s, $0", {&thread}},
    {"rfactor", LS_ON_LOOP, "$s, factor_axis=$0", {&factor_axis}, "$s_partial"},
    {"compute_at", LS_ON_BLOCK, "$s, $0", {&consumer_loop}},
    {"reverse_compute_at", LS_ON_BLOCK, "$s, $0", {&producer_loop}},
    {"compute_inline", LS_ON_BLOCK, "$s"},
    {"reverse_compute_inline", LS_ON_BLOCK, "$s"},
    {"cache_read", LS_ON_BLOCK, "$s, $0, $1", {&read_buffer, &ls_field_scope}, "$0_$1"},
    {"cache_write", LS_ON_BLOCK, "$s, $0, $1", {&written_buffer, &ls_field_scope}, "$0_$1"},
    {"decompose_reduction", LS_ON_BLOCK, "$s, $0", {&own_loop}, "$s_init"},
    {"set_scope", LS_ON_BLOCK, "$s, $0, $1", {&written_buffer, &ls_field_scope}},
    {"tensorize", LS_ON_LOOP | LS_ON_BLOCK, "$s, $0", {&intrinsic}},
    {"blockize", LS_ON_LOOP, "$s", {NULL}, "$s_block"},
    {"loop_partition", LS_ON_LOOP, "$s, factors=[$0]", {&parts}, "$s_part#"},
    {"merge", LS_ON_LOOP, "$s, $0", {&later_loop}, "$s_merged"},
    {"transform_layout", LS_ON_BLOCK, "$s, $0, $1", {&any_buffer, &buffer_map}},
    {"transform_block_layout", LS_ON_BLOCK, "$s, $0", {&axis_map}},
    {"storage_align",
     LS_ON_BLOCK,
     "$s, $0, axis=$1, factor=$2, offset=$3",
     {&written_buffer, &dimension, &ls_field_align_factor, &ls_field_align_offset}},
    {"reindex", LS_ON_BLOCK, "$s, $0", {&any_buffer}, "$0_reindex"},
    {"reindex_cache_read",
     LS_ON_BLOCK,
     "$s, $0, $1, $2",
     {&read_buffer, &ls_field_scope, &read_map},
     "$0_$1"},
    {"reindex_cache_write",
     LS_ON_BLOCK,
     "$s, $0, $1, $2",
     {&written_buffer, &ls_field_scope, &write_map},
     "$0_$1"},
    {"read_at", LS_ON_BLOCK, "$0, $s, $1, $2", {&own_loop, &read_buffer, &ls_field_scope}, "$1_$2"},
    {"write_at",
     LS_ON_BLOCK,
     "$0, $s, $1, $2",
     {&own_loop, &written_buffer, &ls_field_scope},
     "$1_$2"},
    {"cache_inplace", LS_ON_BLOCK, "$s, $0, $1", {&read_buffer, &ls_field_scope}},
    {"cache_index", LS_ON_BLOCK, "$s, $0", {&ls_field_scope}},
    {"rolling_buffer", LS_ON_BLOCK, "$s, $0", {&written_buffer}},
    {"pad_einsum", LS_ON_BLOCK, "$s, [$0]", {&padding}},
    {"decompose_padding", LS_ON_BLOCK, "$s, $0", {&own_loop}, "$s_fill"},
    {"fuse_reduction_epilogue", LS_ON_BLOCK, "$s, $0", {&epilogue}},
    {"reorder_block_iter_var", LS_ON_BLOCK, "$s, [$0]", {&axis_order}},
    {"unsafe_set_dtype", LS_ON_BLOCK, "$s, $0, $1", {&written_buffer, &element_type}},
    {"add_unit_loop", LS_ON_LOOP | LS_ON_BLOCK, "$s", {NULL}, "unit"},
    {"annotate", LS_ON_LOOP | LS_ON_BLOCK, "$s, $0, $1", {&new_key, &new_value}},
    {"unannotate", LS_ON_LOOP | LS_ON_BLOCK, "$s, $0", {&old_key}},
};

LsForms ls_block_forms(void) {
  return (LsForms){forms, G_N_ELEMENTS(forms), 0};
}
