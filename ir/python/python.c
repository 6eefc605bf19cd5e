/* The evaluator's life, its budgets, and its modules and scopes. */
#include "ir/core/process.h"
#include "ir/python/private.h"

enum {
  STEPS_PER_CHECKPOINT = 256,
  BYTES_PER_GRANT = 16 << 20,
  /* Half of a thread's usual stack. The rest is for the host's own recursion. */
  MAX_STACK_BYTES = 4 << 20,
};

LsPy *ls_py_new(LsArena *arena, GCancellable *cancellable) {
  LsPy *py = g_new0(LsPy, 1);
  py->arena = arena;
  py->scratch = ls_arena_new();
  py->cancellable = cancellable;
  py->bytes_granted = BYTES_PER_GRANT;
  py->stack_base = __builtin_frame_address(0);
  /* Setting up must not be interrupted, as there is no ls_py_try() around it. */
  py->next_checkpoint = G_MAXINT64;
  ls_py_define_keywords(py);
  py->builtins = ls_py_module(py, "builtins");
  py->globals = ls_py_scope_new(py, NULL);
  ls_py_define_builtins(py);
  ls_py_define_classes(py);
  ls_py_define_math(py);
  ls_py_define_library(py);
  return py;
}

void ls_py_free(LsPy *py) {
  if (!py)
    return;
  ls_arena_free(py->scratch);
  g_free(py);
}

void ls_py_run_in(LsPy *py, LsPyScope *scope) {
  ls_py_exec(py, scope, ls_py_parse(py, scope->source));
}

void ls_py_observe(LsPy *py, LsPyObserver observer, void *data) {
  py->observer = observer;
  py->observer_data = data;
}

static void run_script(LsPy *py, void *data) {
  const LsSource *source = data;
  py->globals->source = source;
  py->here = (LsSpan){.source = source};
  ls_py_bind_name(py, py->globals, ls_py_name(py, "__name__"), ls_py_str(py, "__main__"));
  ls_py_bind_name(py, py->globals, ls_py_name(py, "__file__"), ls_py_str(py, source->name));
  ls_py_run_in(py, py->globals);
}

const LsPyError *ls_py_run(LsPy *py, const LsSource *source) {
  const LsPyError *error = ls_py_try(py, run_script, (void *)source);
  gboolean exited = error && error->exception.type &&
                    ls_py_is_subclass(ls_py_type_of(error->exception),
                                      ls_py_exception_class(py, "SystemExit", NULL));
  return exited ? NULL : error;
}

const char *ls_py_output(LsPy *py) {
  return ls_strndup(py->scratch, py->output.items, py->output.len);
}

LsArena *ls_py_arena(LsPy *py) {
  return py->arena;
}

LsArena *ls_py_scratch(LsPy *py) {
  return py->scratch;
}

void *ls_py_state(LsPy *py, const void *key, gsize size) {
  LS_EACH (host, py->host_states)
    if (host.key == key)
      return host.state;
  void *state = ls_arena_alloc(py->scratch, size);
  ls_list_push(py->scratch, &py->host_states, (LsPyHostState){key, state});
  return state;
}

LsSpan ls_py_here(const LsPy *py) {
  return py->here;
}

void ls_py_set_here(LsPy *py, LsSpan span) {
  py->here = span;
}

gboolean ls_py_set_symbolic(LsPy *py, gboolean symbolic) {
  gboolean before = py->context.symbolic;
  py->context.symbolic = symbolic;
  return before;
}

gboolean ls_py_is_symbolic(const LsPy *py) {
  return py->context.symbolic;
}

void ls_py_reserve(LsPy *py, gint64 count, gsize size) {
  if (!py->context.landing)
    return;
  gint64 used = ls_arena_size(py->arena) + ls_arena_size(py->scratch);
  gint64 room = ((gint64)LS_PY_MAX_MEGABYTES << 20) - used;
  if (count > room / (gint64)size)
    ls_py_fail(py, "input/too-large", "the script needs more than the limit of %d MB of memory",
               LS_PY_MAX_MEGABYTES);
  gint64 wanted = count * (gint64)size;
  if (used + wanted <= py->bytes_granted)
    return;
  int cap = ls_process_cap_in_reach(wanted + BYTES_PER_GRANT);
  if (cap)
    ls_py_fail(py, "input/too-large", "the script needs more than the limit of %d " LS_CAP_UNIT,
               cap);
  py->bytes_granted = used + wanted + BYTES_PER_GRANT;
}

void ls_py_spend(LsPy *py, gint64 steps) {
  py->steps += MIN(steps, LS_PY_MAX_STEPS);
  if (G_LIKELY(py->steps < py->next_checkpoint))
    return;
  if (g_cancellable_is_cancelled(py->cancellable))
    ls_py_fail(py, "input/cancelled", "reading was cancelled here");
  if (py->steps > LS_PY_MAX_STEPS)
    ls_py_fail(py, "input/too-large", "the script runs for more than the limit of %d million steps",
               LS_PY_MAX_STEPS / 1000000);
  ls_py_reserve(py, 1, 1);
  py->next_checkpoint = py->steps + STEPS_PER_CHECKPOINT;
}

void ls_py_check_stack(LsPy *py) {
  gintptr used = (gintptr)py->stack_base - (gintptr)__builtin_frame_address(0);
  if (G_UNLIKELY(used > MAX_STACK_BYTES))
    ls_py_fail(py, "input/too-large", "this nests deeper than the limit of %d MB of stack allows",
               MAX_STACK_BYTES >> 20);
}

static LsPyValue module_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  LsPyModule *module = self.object;
  LsPyValue member = ls_py_dict_get_name(&module->members, name);
  if (member.type)
    return member;
  if (module->make_member)
    member = module->make_member(py, module, name);
  if (!member.type)
    return ls_py_opaque(py, py->here);
  ls_py_dict_set_name(py, &module->members, name, member);
  return member;
}

static void module_set_attribute(LsPy *py, LsPyValue self, const LsPyStr *name, LsPyValue value) {
  ls_py_dict_set_name(py, &((LsPyModule *)self.object)->members, name, value);
}

static const char *module_repr(LsPy *py, LsPyValue self) {
  return ls_format(py->scratch, "<module '%s'>", ((const LsPyModule *)self.pointer)->name->text);
}

/* A host may give one name to both a module and a function. */
static LsPyValue module_call(LsPyCall *call) {
  const LsPyModule *module = call->self.pointer;
  LsPyValue function = ls_py_dict_get_name(&module->members, ls_py_name(call->py, "__call__"));
  if (!function.type)
    ls_py_raise(call->py, "TypeError", "the module `%s` cannot be called", module->name->text);
  return ls_py_forward(call, function);
}

const LsPyType ls_py_module_type = {
    .name = "module",
    .call = module_call,
    .attribute = module_attribute,
    .set_attribute = module_set_attribute,
    .repr = module_repr,
};

static LsPyModule *find_module(LsPy *py, const char *name, gsize length, LsPyModule *parent) {
  const LsPyStr *key = ls_py_intern(py, name, length);
  LsPyModule *module = ls_py_dict_get_name(&py->modules, key).object;
  if (module)
    return module;
  module = ls_new(py->scratch, LsPyModule);
  module->name = key;
  LsPyValue value = ls_py_object(&ls_py_module_type, module);
  ls_py_dict_set_name(py, &py->modules, key, value);
  if (parent)
    ls_py_define(py, parent, key->text + parent->name->length + 1, value);
  return module;
}

LsPyModule *ls_py_module(LsPy *py, const char *name) {
  LsPyModule *parent = NULL;
  for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
    parent = find_module(py, name, dot - name, parent);
  return find_module(py, name, strlen(name), parent);
}

/* A path leads through members, so a host can give a module several names. */
LsPyValue ls_py_import(LsPy *py, const char *name) {
  const char *end = name + strcspn(name, ".");
  LsPyValue value = ls_py_dict_get_name(&py->modules, ls_py_intern(py, name, end - name));
  if (!value.type)
    return ls_py_opaque(py, py->here);
  while (*end) {
    const char *part = end + 1;
    end = part + strcspn(part, ".");
    value = ls_py_attribute(py, value, ls_py_intern(py, part, end - part));
  }
  return value;
}

void ls_py_define(LsPy *py, LsPyModule *module, const char *name, LsPyValue value) {
  ls_py_dict_set_name(py, &module->members, ls_py_name(py, name), value);
}

void ls_py_define_natives(LsPy *py, LsPyModule *module, const LsPyNative *natives) {
  for (; natives->name; natives++)
    ls_py_define(py, module, natives->name, ls_py_native(py, *natives, LS_PY_ABSENT));
}

void ls_py_define_type(LsPy *py, LsPyModule *module, const char *name, const LsPyType *type) {
  ls_py_define(py, module, name, ls_py_object(&ls_py_type_type, type));
}

LsPyScope *ls_py_scope_new(LsPy *py, LsPyScope *parent) {
  LsPyScope *scope = ls_new(py->scratch, LsPyScope);
  scope->source = parent ? parent->source : NULL;
  scope->parent = parent && parent->class_name ? parent->parent : parent;
  return scope;
}

LsPyScope *ls_py_globals(LsPy *py) {
  return py->globals;
}

LsPyValue ls_py_lookup(LsPy *py, const LsPyScope *scope, const LsPyStr *name) {
  while (scope) {
    LsPyValue value = ls_py_dict_get_name(&scope->names, name);
    if (value.type)
      return value;
    const LsPyScope *owner =
        scope->owners.count ? ls_py_dict_get_name(&scope->owners, name).pointer : NULL;
    scope = owner ? owner : scope->parent;
  }
  return ls_py_dict_get_name(&py->builtins->members, name);
}

void ls_py_bind_name(LsPy *py, LsPyScope *scope, const LsPyStr *name, LsPyValue value) {
  LsPyScope *owner = scope->owners.count ? ls_py_dict_get_name(&scope->owners, name).object : NULL;
  if (owner)
    ls_py_dict_set_name(py, &owner->names, name, ls_py_stored(py, value));
  else
    ls_py_dict_set_name(py, &scope->names, name, value);
}
