/* transform_layout and set_axis_separator: a buffer is stored another way, and every access to it
 * follows. */
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/facts.h"
#include "ir/schedule/layout-padding.h"
#include "ir/schedule/relayout.h"
#include "ir/text/print.h"

/* TVM looks for the function just outside the block's scope. */
static gboolean check_at_top(LsCall *call, LsSite block, const LsBuffer *parameter) {
  LsSite scope = ls_site_scope(block);
  return scope.path.len <= 1 || call->forced ||
         ls_refuse(
             call, "schedule/nested-parameter", block.stmt,
             "Could not get the corresponding function in the schedule state of the statement",
             "parameter `%s` is named through `%s`, which lies inside block `%s`", parameter->name,
             block.stmt->block.name, scope.stmt->block.name);
}

/* Sets @owner to the block that allocates @buffer, or to the root for a parameter. */
static gboolean check_owner(LsCall *call, LsSite block, const LsBuffer *buffer, LsSite *owner) {
  *owner = ls_func_has_param(block.func, buffer) ? ls_site_ancestor(block, 0)
                                                 : ls_site_allocator(block, buffer);
  if (owner->stmt)
    return !ls_func_has_param(block.func, buffer) || check_at_top(call, block, buffer);
  ls_refuse(call, "schedule/buffer-view", block.stmt,
            "The input buffer is defined in `match_buffer` of a block, it is expected to be a "
            "function parameter or allocated by a block",
            "`%s` is a view of another buffer, which decides its layout", buffer->name);
  return ls_refusal_label(call, buffer->id, "made by `T.match_buffer`");
}

/* Puts @replacement in the place of @owner, and @after in the place of a parameter. */
static void commit(LsCall *call, LsSite owner, const LsStmt *replacement, const LsBuffer *before,
                   const LsBuffer *after) {
  ls_call_replace(call, owner, replacement);
  LsFunc fields = *ls_call_site(call, owner.stmt->id).func;
  fields.params = ls_list_copy(call->arena, fields.params);
  for (int i = 0; i < fields.params.len; i++)
    if (fields.params.items[i].buffer == before)
      fields.params.items[i].buffer = after;
  ls_call_set_func(call, ls_func_new(call->arena, fields));
}

/* A Python number takes the buffer's type if it is of the same kind. NULL for other arguments. */
static const LsExpr *constant_of(LsArena *arena, const LsArg *arg, LsType type) {
  if (arg->kind == LS_ARG_INT)
    return ls_int(arena, ls_type_is_integer(type) ? type : LS_INT32, arg->integer);
  if (arg->kind == LS_ARG_FLOAT)
    return ls_float(arena, ls_type_is_float(type) ? type : LS_FLOAT32, arg->real);
  if (arg->kind == LS_ARG_BOOL)
    return ls_bool(arena, arg->integer != 0);
  return arg->kind == LS_ARG_EXPR ? arg->expr : NULL;
}

static LsArg constant_map(LsArena *arena, int rank, LsType index_type, const LsExpr *value) {
  LsIndexMap *map = ls_new(arena, LsIndexMap);
  for (int i = 0; i < rank; i++)
    ls_list_push(arena, &map->vars, ls_var(arena, ls_format(arena, "i%d", i), index_type));
  ls_list_push(arena, &map->results, value);
  return (LsArg){.kind = LS_ARG_INDEX_MAP, .index_map = map};
}

static gboolean check_pad_expression(LsCall *call, const LsStmt *block, const LsBuffer *buffer,
                                     const LsExpr *value) {
  LsArena *arena = call->arena;
  if (!ls_type_equal(value->type, buffer->type))
    return ls_refuse(call, "schedule/pad-value", block,
                     "Buffer has elements of one type, but the transformation fills padding with "
                     "another",
                     "`%s` holds %s, but the pad value `%s` is %s", buffer->name,
                     ls_type_name(arena, buffer->type), ls_print_expr(arena, value),
                     ls_type_name(arena, value->type));
  LsExprs loads = {0};
  ls_expr_collect(arena, value, LS_EXPR_LOAD, &loads);
  LS_EACH (load, loads)
    if (load->buffer != buffer)
      return ls_refuse(call, "schedule/pad-value", block,
                       "Pad value may only contain BufferLoad from the transformed buffer",
                       "the pad value of `%s` loads from `%s`", buffer->name, load->buffer->name);
  return TRUE;
}

/* Sets @pad_value to a function of the @rank new indices, or to NULL for None. */
static gboolean read_pad_value(LsCall *call, const LsStmt *block, const LsBuffer *buffer, int rank,
                               const LsIndexMap **pad_value) {
  LsArg *arg = ls_arg(call, "pad_value");
  LsType index_type = ls_index_type(buffer->shape);
  *pad_value = NULL;
  if (arg->kind == LS_ARG_NONE)
    return TRUE;
  const LsExpr *constant = constant_of(call->arena, arg, buffer->type);
  if (constant)
    *arg = constant_map(call->arena, rank, index_type, constant);
  if (arg->kind != LS_ARG_FUNCTION && arg->kind != LS_ARG_INDEX_MAP)
    return ls_refuse(call, "schedule/bad-argument", NULL, NULL,
                     "`pad_value` must be a number or a function of the new indices");
  *pad_value = ls_arg_index_map(call, "pad_value", rank, index_type);
  if (!*pad_value)
    return FALSE;
  if ((*pad_value)->results.len != 1)
    return ls_refuse(call, "schedule/pad-value", block,
                     "Pad value is expected to be an IndexMap with a single output",
                     "`pad_value` gives %d values instead of one", (*pad_value)->results.len);
  return check_pad_expression(call, block, buffer, (*pad_value)->results.items[0]);
}

static gboolean refuse_padding(LsCall *call, const LsStmt *block, const LsRelayout *relayout,
                               const LsInverse *inverse) {
  LsArena *arena = call->arena;
  const LsBuffer *buffer = relayout->before;
  ls_refuse(call, "schedule/layout-padding", block,
            "The transformation would introduce padding wherever the predicate is true",
            "`%s` would grow from %s to %s, and no `pad_value` says what the new elements hold",
            buffer->name, ls_shape_text(arena, buffer->shape),
            ls_shape_text(arena, relayout->after->shape));
  ls_refusal_label(call, buffer->id, "would be padded");
  return ls_refusal_note(call, "the element at %s is padding where %s",
                         ls_shape_text(arena, inverse->map.vars),
                         ls_print_expr(arena, inverse->padding));
}

static gboolean is_stored_to(LsArena *arena, const LsStmt *owner, const LsBuffer *buffer) {
  LsStmts stores = ls_stmt_collect(arena, owner, LS_STMT_STORE);
  LS_EACH (store, stores)
    if (store->store.buffer == buffer)
      return TRUE;
  return FALSE;
}

static gboolean transform_layout(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite block = ls_arg_site(call, "block");
  const LsRegion *region = ls_check_region_arg(call, block.stmt, "buffer", NULL);
  if (!region)
    return FALSE;
  const LsBuffer *buffer = region->buffer;
  ls_call_title(call, "transform_layout of %s", buffer->name);
  const LsIndexMap *map =
      ls_arg_index_map(call, "index_map", buffer->shape.len, ls_index_type(buffer->shape));
  const LsIndexMap *pad_value;
  LsSite owner;
  if (!map || !check_owner(call, block, buffer, &owner) ||
      !read_pad_value(call, block.stmt, buffer, map->results.len, &pad_value))
    return FALSE;

  LsKnown known = ls_site_known(arena, owner);
  LsBuffer fields = *buffer;
  LsInverse inverse = {0};
  if (!ls_check_mapped_shape(call, known, map, buffer->shape, block.stmt, &fields.shape) ||
      (!ls_arg_int(call, "assume_injective_transform") && (pad_value || !call->forced) &&
       !ls_check_inverse(call, known, map, buffer->shape, fields.shape, block.stmt, &inverse)))
    return FALSE;
  if (fields.strides.len != fields.shape.len)
    fields.strides = (LsExprs){0};
  if (map->axis_separators.len > 0)
    fields.axis_separators = map->axis_separators;
  LsRelayout relayout = {buffer, ls_buffer_new(arena, fields), *map};
  if (inverse.padding && !pad_value)
    return refuse_padding(call, block.stmt, &relayout, &inverse);

  commit(call, owner,
         inverse.padding ? ls_relayout_padded(arena, owner.stmt, &relayout, &inverse, pad_value)
                         : ls_relayout_stmt(arena, owner.stmt, &relayout),
         buffer, relayout.after);
  /* When it adds assumptions, TVM forgets all that it knew of the block that gets them. */
  if (inverse.padding && !is_stored_to(arena, owner.stmt, buffer))
    ls_facts_set(arena, &call->program, (LsBlockFacts){.block = owner.stmt->id});
  if (ls_func_has_param(block.func, buffer))
    call->outcome.relayout = ls_arena_copy(arena, &relayout, sizeof relayout);
  return TRUE;
}

const LsPrimitive ls_primitive_transform_layout = {
    .name = "transform_layout",
    .trace_kind = "TransformLayout",
    .summary = "Store a buffer in another order or shape",
    .apply = transform_layout,
    .params = {{"block", LS_PARAM_BLOCK},
               {"buffer", LS_PARAM_ANY},
               {"index_map", LS_PARAM_INDEX_MAP},
               {"pad_value", LS_PARAM_ANY, .optional = TRUE},
               {"assume_injective_transform", LS_PARAM_BOOL, .optional = TRUE}},
};

static const LsBuffer *with_separators(LsArena *arena, const LsBuffer *buffer,
                                       LsIntegers separators) {
  LsBuffer fields = *buffer;
  fields.axis_separators = separators;
  return ls_buffer_new(arena, fields);
}

/* A view of the same rank takes the same separators; any other lies within one physical axis. */
static void separate_views(LsArena *arena, const LsStmt *owner, LsIntegers separators,
                           LsSubst *subst) {
  LsIntegers in_front = {ls_new_array(arena, gint64, separators.len), separators.len, 0};
  LsStmts blocks = ls_stmt_collect(arena, owner, LS_STMT_BLOCK);
  LS_EACH (block, blocks) {
    LS_EACH (match, block->block.matches) {
      if (!ls_list_has(subst->old_buffers, match.source.buffer))
        continue;
      gboolean same_rank = match.buffer->shape.len == match.source.ranges.len;
      ls_subst_buffer(arena, subst, match.buffer,
                      with_separators(arena, match.buffer, same_rank ? separators : in_front));
    }
  }
}

static gboolean set_axis_separator(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite block = ls_arg_site(call, "block");
  const LsRegion *region = ls_check_region_arg(call, block.stmt, "buffer", NULL);
  LsSite owner;
  if (!region)
    return FALSE;
  const LsBuffer *buffer = region->buffer;
  ls_call_title(call, "set_axis_separator of %s", buffer->name);
  if (!check_owner(call, block, buffer, &owner))
    return FALSE;

  LsIntegers separators = {0};
  LsArgs given = ls_arg(call, "axis_separators")->list;
  LS_EACH (separator, given) {
    gint64 least = separators.len ? ls_list_last(separators) : 0;
    if (separator.integer < least || separator.integer > buffer->shape.len)
      return ls_refuse(call, "schedule/bad-argument", block.stmt, NULL,
                       "the separators of `%s` must rise, and lie between 0 and %d", buffer->name,
                       buffer->shape.len);
    ls_list_push(arena, &separators, separator.integer);
  }
  const LsBuffer *separated = with_separators(arena, buffer, separators);
  LsSubst subst = {0};
  ls_subst_buffer(arena, &subst, buffer, separated);
  separate_views(arena, owner.stmt, separators, &subst);
  commit(call, owner, ls_substitute_stmt(arena, &subst, owner.stmt), buffer, separated);
  return TRUE;
}

const LsPrimitive ls_primitive_set_axis_separator = {
    .name = "set_axis_separator",
    .trace_kind = "SetAxisSeparator",
    .summary = "Say which dimensions of a buffer are flattened together",
    .apply = set_axis_separator,
    .params = {{"block", LS_PARAM_BLOCK},
               {"buffer", LS_PARAM_ANY},
               {"axis_separators", LS_PARAM_INTS}},
};
