/* Runs bytecode. Allocations are paged, and a page exists only once it is touched: a scheduled
 * program declares its caches at full size, in every thread, and uses a corner of each. */
#include "ir/core/fence.h"
#include "ir/exec/bytecode.h"

#include <string.h>

enum {
  PAGE_CELLS = 64,
  WORK_BETWEEN_CHECKS = 1 << 20,
};
#define MAX_CELLS (G_GINT64_CONSTANT(1) << 33)

/* A page holds PAGE_CELLS values, and then as many notes. A parameter uses only the notes. */
typedef struct {
  const LsStorageCode *code;
  LsValue poison;
  float *singles; /* the data of a float32 parameter */
  LsValue **pages;
  gint64 n_pages;
  GArray *touched; /* the numbers of the pages that exist */
} Storage;

typedef struct {
  LsArena *arena;
  const LsBytecode *bytecode;
  LsRunOptions options;
  LsValue *registers;
  Storage *storages;
  gsize note_size, page_size;
  GPtrArray *spare_pages;
  gint64 bytes, work, next_check;
  const LsTrouble *trouble;
} Machine;

static G_GNUC_PRINTF(4, 5) gboolean
    stop(Machine *self, LsExecError cause, const LsStmt *stmt, const char *format, ...) {
  va_list args;
  va_start(args, format);
  LsTrouble trouble = {cause, ls_vformat(self->arena, format, args), stmt};
  va_end(args);
  self->trouble = ls_arena_copy(self->arena, &trouble, sizeof trouble);
  return FALSE;
}

static gboolean out_of_memory(Machine *self, const Storage *storage) {
  return stop(self, LS_EXEC_ERROR_TOO_LARGE, NULL,
              "with `%s`, the buffers take more than %" G_GINT64_FORMAT " MiB",
              storage->code->buffer->name, self->options.max_bytes >> 20);
}

static gboolean out_of_work(Machine *self) {
  return stop(self, LS_EXEC_ERROR_TOO_LARGE, NULL,
              "a run takes more than %" G_GINT64_FORMAT " operations", self->options.max_work);
}

static gboolean check_budget(Machine *self) {
  self->next_check = MIN(self->work + WORK_BETWEEN_CHECKS, self->options.max_work);
  if (g_cancellable_is_cancelled(self->options.cancellable))
    return stop(self, LS_EXEC_ERROR_TOO_LARGE, NULL, "the run was cancelled");
  return self->work <= self->options.max_work || out_of_work(self);
}

static inline gboolean charge(Machine *self, int work) {
  self->work += work;
  return G_LIKELY(self->work <= self->next_check) || check_budget(self);
}

static LsIntegers values_of(LsArena *arena, const LsValue *registers, LsRegisters which,
                            int first) {
  LsIntegers values = {0};
  for (int i = first; i < which.len; i++)
    ls_list_push(arena, &values, registers[which.items[i]].integer);
  return values;
}

LsIntegers ls_event_indices(LsArena *arena, const LsEvent *event) {
  const LsSiteCode *code = (const LsSiteCode *)event->site;
  return values_of(arena, event->registers, code->indices, code->n_thread_axes);
}

gint64 ls_event_index(const LsEvent *event, int axis) {
  const LsSiteCode *code = (const LsSiteCode *)event->site;
  return event->registers[code->indices.items[code->n_thread_axes + axis]].integer;
}

LsIntegers ls_event_iteration(LsArena *arena, const LsEvent *event) {
  return values_of(arena, event->registers, ((const LsSiteCode *)event->site)->loop_vars, 0);
}

/* ---- Memory ---- */

static void release_pages(Machine *self, Storage *storage) {
  for (guint i = 0; i < storage->touched->len; i++) {
    LsValue **page = &storage->pages[g_array_index(storage->touched, gint64, i)];
    g_ptr_array_add(self->spare_pages, g_steal_pointer(page));
  }
  g_array_set_size(storage->touched, 0);
}

static gboolean reserve(Machine *self, Storage *storage, gint64 cells) {
  release_pages(self, storage);
  gint64 n_pages = cells / PAGE_CELLS + 1;
  if (n_pages <= storage->n_pages)
    return TRUE;
  g_free(storage->pages);
  storage->pages = cells <= MAX_CELLS ? g_try_new0(LsValue *, n_pages) : NULL;
  storage->n_pages = n_pages;
  return storage->pages || out_of_memory(self, storage);
}

static gboolean allocate(Machine *self, Storage *storage) {
  gint64 cells = 1;
  LS_EACH (extent, storage->code->extents)
    if (__builtin_mul_overflow(cells, MAX(self->registers[extent].integer, 0), &cells))
      return out_of_memory(self, storage);
  return reserve(self, storage, cells);
}

static LsValue *add_page(Machine *self, Storage *storage, gint64 number) {
  GPtrArray *spare = self->spare_pages;
  if (spare->len == 0) {
    self->bytes += self->page_size;
    if (self->bytes > self->options.max_bytes) {
      out_of_memory(self, storage);
      return NULL;
    }
    g_ptr_array_add(spare, g_malloc(self->page_size));
  }
  LsValue *page = g_ptr_array_steal_index_fast(spare, spare->len - 1);
  for (int i = 0; i < PAGE_CELLS; i++)
    page[i] = storage->poison;
  memset(page + PAGE_CELLS, 0, PAGE_CELLS * self->note_size);
  g_array_append_val(storage->touched, number);
  self->work += PAGE_CELLS;
  return storage->pages[number] = page;
}

/* NULL if memory has run out. */
static inline LsValue *page_at(Machine *self, Storage *storage, guint64 position) {
  LsValue *page = storage->pages[position / PAGE_CELLS];
  return G_LIKELY(page) ? page : add_page(self, storage, position / PAGE_CELLS);
}

/* Reads the element at @position into @value, or writes it from there. */
static inline gboolean transfer(Machine *self, Storage *storage, guint64 position, LsValue *value,
                                gboolean is_write) {
  const LsArray *array = storage->code->array;
  if (storage->singles) {
    if (is_write)
      storage->singles[position] = (float)value->real;
    else
      value->real = storage->singles[position];
  } else if (array) {
    char *address = (char *)array->data + position * ls_lane_bytes(array->type);
    if (is_write)
      ls_value_store(array->type, address, *value);
    else
      *value = ls_value_load(array->type, address);
  } else {
    LsValue *page = page_at(self, storage, position);
    if (page && is_write)
      page[position % PAGE_CELLS] = *value;
    else if (page)
      *value = page[position % PAGE_CELLS];
    return page != NULL;
  }
  return TRUE;
}

static gboolean out_of_bounds(Machine *self, const LsEvent *event) {
  const LsSiteCode *code = (const LsSiteCode *)event->site;
  LsRegisters extents = self->storages[code->storage].code->extents;
  LsIntegers shape = values_of(self->arena, self->registers, extents, code->n_thread_axes);
  return stop(self, LS_EXEC_ERROR_FAULT, code->site.stmt, "`%s[%s]` is %s, outside the shape (%s)",
              code->site.buffer->name,
              ls_integers_text(self->arena, ls_event_indices(self->arena, event)),
              code->site.is_write ? "written" : "read", ls_integers_text(self->arena, shape));
}

static gboolean access_slowly(Machine *self, const LsSiteCode *code, gint64 position,
                              LsValue *value) {
  Storage *storage = &self->storages[code->storage];
  gboolean is_write = code->site.is_write;
  LsEvent event = {&code->site, position >= 0, .old_value = storage->poison,
                   .registers = self->registers};
  if (!event.in_bounds && !self->options.lenient)
    return out_of_bounds(self, &event);
  if (event.in_bounds && !transfer(self, storage, position, &event.old_value, FALSE))
    return FALSE;
  if (event.in_bounds && self->note_size) {
    LsValue *page = page_at(self, storage, position);
    if (!page)
      return FALSE;
    event.note = (char *)(page + PAGE_CELLS) + position % PAGE_CELLS * self->note_size;
  }
  if (!is_write)
    *value = event.old_value;
  event.value = *value;
  if (self->options.observer)
    self->options.observer->access(self->options.observer, &event);
  return !is_write || !event.in_bounds || transfer(self, storage, position, value, TRUE);
}

static inline gboolean access_element(Machine *self, const LsVmInstruction *at, LsValue *value,
                                      gboolean is_write) {
  const LsSiteCode *code = &self->bytecode->sites.items[at->c];
  gint64 position = self->registers[at->a].integer;
  if (G_UNLIKELY(position < 0 || self->options.observer))
    return access_slowly(self, code, position, value);
  return transfer(self, &self->storages[code->storage], position, value, is_write);
}

/* ---- Instructions ---- */

static LsValue apply(const Machine *self, const LsOperation *operation, LsValue a, LsValue b) {
  const LsExpr *e = operation->expr;
  gboolean is_real = ls_type_is_float(e->type);
  LsValue result;
  if (operation->function)
    result = ls_function_apply(operation->function, e, a, b);
  else if (e->kind == LS_EXPR_CAST)
    result = ls_value_cast(is_real ? LS_FLOAT64 : e->type, e->a->type, a);
  else
    result = ls_operator_apply(e->kind, e->a->type, a, b);
  if (is_real && !self->options.unrounded)
    result.real = ls_round(e->type, result.real);
  return result;
}

static inline gint64 wrapped(guint64 value, int unused_bits) {
  return (gint64)(value << unused_bits) >> unused_bits;
}

static inline double rounded(double value, gboolean is_single) {
  return is_single ? (float)value : value;
}

static inline gint64 position_of(const LsValue *r, const LsVmInstruction *at) {
  gint64 index = r[at->b].integer;
  if (r[at->a].integer < 0 || index < 0 || index >= r[at->c].integer)
    return -1;
  return (gint64)(r[at->a].integer + (guint64)index * r[at->d].integer);
}

static void execute(Machine *self) {
  const LsBytecode *bytecode = self->bytecode;
  LsObserver *observer = self->options.observer;
  LsValue *r = self->registers;
  gboolean going = TRUE;
  for (const LsVmInstruction *at = bytecode->instructions.items; going; at++) {
    switch (at->op) {
    case LS_OP_ADD:
      r[at->to].integer = wrapped((guint64)r[at->a].integer + r[at->b].integer, at->c);
      break;
    case LS_OP_SUB:
      r[at->to].integer = wrapped((guint64)r[at->a].integer - r[at->b].integer, at->c);
      break;
    case LS_OP_MUL:
      r[at->to].integer = wrapped((guint64)r[at->a].integer * r[at->b].integer, at->c);
      break;
    case LS_OP_ADD_REAL:
      r[at->to].real = rounded(r[at->a].real + r[at->b].real, at->c);
      break;
    case LS_OP_SUB_REAL:
      r[at->to].real = rounded(r[at->a].real - r[at->b].real, at->c);
      break;
    case LS_OP_MUL_REAL:
      r[at->to].real = rounded(r[at->a].real * r[at->b].real, at->c);
      break;
    case LS_OP_EQUAL:
      r[at->to].integer = r[at->a].integer == r[at->b].integer;
      break;
    case LS_OP_GENERAL:
      r[at->to] = apply(self, &bytecode->operations.items[at->c], r[at->a], r[at->b]);
      break;
    case LS_OP_MOVE:
      r[at->to] = r[at->a];
      break;
    case LS_OP_INDEX:
      r[at->to].integer = position_of(r, at);
      break;
    case LS_OP_LOAD:
      going = access_element(self, at, &r[at->to], FALSE);
      break;
    case LS_OP_STORE:
      going = access_element(self, at, &r[at->b], TRUE);
      break;
    case LS_OP_ALLOCATE:
      going = allocate(self, &self->storages[at->c]);
      break;
    case LS_OP_REQUIRE:
      going = r[at->a].integer != 0;
      self->trouble = going ? NULL : &bytecode->troubles.items[at->c];
      break;
    case LS_OP_JUMP:
      going = charge(self, at->d);
      at += at->c;
      break;
    case LS_OP_JUMP_UNLESS:
      at += r[at->a].integer ? 0 : at->c;
      break;
    case LS_OP_ENTER:
      r[at->to] = r[at->a];
      at += r[at->a].integer < r[at->b].integer ? 0 : at->c;
      break;
    case LS_OP_NEXT:
      going = charge(self, at->d);
      if (++r[at->to].integer < r[at->b].integer)
        at -= at->c;
      break;
    case LS_OP_ITERATE:
      observer->iterate(observer, bytecode->loops.items[at->c], r[at->a].integer,
                        r[at->a].integer == r[at->b].integer);
      break;
    case LS_OP_END:
      return;
    }
  }
}

static gboolean set_up(Machine *self, Storage *storage, const LsStorageCode *code) {
  const LsArray *array = code->array;
  *storage = (Storage){
      .code = code,
      .poison = ls_poison(code->buffer->type),
      .singles = array && ls_type_equal(array->type, LS_FLOAT32) ? array->data : NULL,
      .touched = g_array_new(FALSE, FALSE, sizeof(gint64)),
  };
  return !array || !self->note_size || reserve(self, storage, array->capacity);
}

static void run_bytecode(Machine *self) {
  int n_storages = self->bytecode->storages.len;
  g_autoptr(GPtrArray) spare_pages = g_ptr_array_new_with_free_func(g_free);
  self->spare_pages = spare_pages;
  self->storages = ls_new_array(self->arena, Storage, n_storages);
  self->registers = ls_list_copy(self->arena, self->bytecode->registers).items;
  gboolean ready = TRUE;
  for (int i = 0; i < n_storages; i++)
    ready &= set_up(self, &self->storages[i], &self->bytecode->storages.items[i]);
  if (ready)
    execute(self);
  for (int i = 0; i < n_storages; i++) {
    release_pages(self, &self->storages[i]);
    g_free(self->storages[i].pages);
    g_array_unref(self->storages[i].touched);
  }
}

typedef struct {
  Machine *machine;
  const LsPlain *plain;
  const LsArguments *arguments;
} Compiling;

static void compile(void *data) {
  const Compiling *compiling = data;
  Machine *self = compiling->machine;
  self->bytecode =
      ls_bytecode_compile(self->arena, compiling->plain, compiling->arguments, &self->options);
}

const LsTrouble *ls_run(LsArena *arena, const LsPlain *plain, const LsArguments *arguments,
                        LsRunOptions options) {
  if (plain->trouble)
    return plain->trouble;
  options.max_work = options.max_work ? options.max_work : LS_DEFAULT_MAX_WORK;
  options.max_bytes = options.max_bytes ? options.max_bytes : LS_DEFAULT_MAX_BYTES;
  Machine machine = {arena, .options = options};
  const char *excess = ls_fence_run(arena, compile, &(Compiling){&machine, plain, arguments});
  if (excess) {
    stop(&machine, LS_EXEC_ERROR_TOO_LARGE, NULL, "preparing a run %s", excess);
    return machine.trouble;
  }
  if (machine.bytecode->trouble)
    return machine.bytecode->trouble;
  gsize note_size = options.observer ? options.observer->note_size : 0;
  machine.note_size = (note_size + sizeof(LsValue) - 1) / sizeof(LsValue) * sizeof(LsValue);
  machine.page_size = PAGE_CELLS * (sizeof(LsValue) + machine.note_size);
  if (machine.bytecode->least_work > (double)options.max_work)
    out_of_work(&machine);
  else
    run_bytecode(&machine);
  return machine.trouble;
}

gboolean ls_run_func(LsArena *arena, const LsFunc *func, const LsArguments *arguments,
                     GError **error) {
  const LsTrouble *trouble = ls_run(arena, ls_plain_new(arena, func), arguments, (LsRunOptions){0});
  if (trouble)
    g_set_error_literal(error, LS_EXEC_ERROR, trouble->cause, trouble->message);
  return !trouble;
}
