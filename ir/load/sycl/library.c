/* What the calls of `engine_ext`, SYCL and the standard library do to workspaces, memory, queues
 * and threads. A queue of unknown making is taken to be in order, as those of dpct are. */
#include "ir/load/sycl/reader.h"

#include <string.h>

typedef struct {
  LsSyclReader *reader;
  LsSyclCall site;
  const char *name;
  LsAddress object; /* null for a function */
  LsOperands args;
} Call;

static LsThing *thing_of(const Call *call, LsAddress value) {
  return ls_sycl_thing(call->reader, value);
}

static LsAddress argument(const Call *call, int position) {
  return position < call->args.len ? call->args.items[position].value : (LsAddress){0};
}

LsAddress ls_sycl_library_object(LsSyclReader *reader, LsAddress value) {
  ls_sycl_thing(reader, value)->is_library = TRUE;
  return value;
}

gboolean ls_sycl_is_operator(const char *name, LsHostCallKind *kind) {
  name += g_str_has_prefix(name, "async_") ? strlen("async_") : 0;
  *kind = g_str_has_suffix(name, "_forward") ? LS_HOST_FORWARD : LS_HOST_BACKWARD;
  return ls_word_in(name, "pooling_forward pooling_backward lrn_forward lrn_backward");
}

/* Queues and events */

static LsAddress pointer_to(LsSyclReader *reader, LsAddress value) {
  LsAddress place = ls_sycl_fresh(reader);
  ls_sycl_store(reader, place, value);
  return place;
}

static LsAddress default_queue(const Call *call) {
  gboolean is_out_of_order = strstr(call->name, "out_of_order") != NULL;
  LsAddress queue =
      ls_sycl_named(call->reader, is_out_of_order ? "out of order" : "default queue", FALSE);
  thing_of(call, queue)->origin.birth = 0;
  thing_of(call, queue)->is_out_of_order = is_out_of_order;
  return ls_sycl_library_object(call->reader, queue);
}

static LsAddress create_queue(const Call *call) {
  LsAddress queue = ls_sycl_library_object(call->reader, ls_sycl_fresh(call->reader));
  thing_of(call, queue)->is_out_of_order = strstr(call->name, "out_of_order") != NULL;
  return pointer_to(call->reader, queue);
}

static LsAddress get_queue(const Call *call) {
  LsAddress pointer = ls_sycl_member(call->reader, call->object, "queue").value;
  ls_sycl_library_object(call->reader, ls_sycl_load(call->reader, pointer).value);
  return pointer;
}

static LsAddress set_queue(const Call *call) {
  LsAddress pointer =
      call->args.len > 0 ? argument(call, 0) : pointer_to(call->reader, default_queue(call));
  ls_sycl_store(call->reader, ls_sycl_member(call->reader, call->object, "queue").place, pointer);
  call->reader->path.n_effects++;
  return pointer;
}

/* The event of the call that was recorded last. */
static LsAddress last_event(const Call *call, LsAddress queue) {
  LsSyclReader *reader = call->reader;
  LsHostCall wait = {.kind = LS_HOST_WAIT,
                     .queue = queue,
                     .is_for_event = TRUE,
                     .event = reader->path.calls.len - 1};
  LsAddress event = ls_sycl_library_object(reader, ls_sycl_fresh(reader));
  thing_of(call, event)->event = ls_arena_copy(reader->path.arena, &wait, sizeof wait);
  return event;
}

/* @awaited is an event, a list of them, a queue or a thread. */
static void wait_for(const Call *call, LsAddress awaited, LsAddress waiter, gboolean may_be_list) {
  LsSyclReader *reader = call->reader;
  const LsThing *thing = thing_of(call, awaited);
  LsAddress size = ls_sycl_member(reader, awaited, "size").value;
  for (int i = 0; may_be_list && ls_sycl_is_number(size) && i < size.offset && reader->budget-- > 0;
       i++)
    wait_for(call,
             ls_sycl_load(reader, ls_sycl_add(reader, awaited, (LsAddress){.offset = i})).value,
             waiter, FALSE);
  if (thing->thread)
    thing->thread->joined_at = MIN(thing->thread->joined_at, reader->path.calls.len);
  LsHostCall wait =
      thing->event ? *thing->event : (LsHostCall){.kind = LS_HOST_WAIT, .queue = awaited};
  wait.waiter = waiter;
  if (wait.queue.origin)
    ls_sycl_record(reader, call->site, wait);
}

static LsAddress host_wait(const Call *call) {
  wait_for(call, call->object.origin ? call->object : argument(call, 0), (LsAddress){0}, TRUE);
  return (LsAddress){0};
}

static LsAddress wait_for_all(const Call *call) {
  ls_sycl_record(call->reader, call->site, (LsHostCall){.kind = LS_HOST_WAIT});
  return (LsAddress){0};
}

static LsAddress submitted(const Call *call, LsAddress written) {
  ls_sycl_record(call->reader, call->site, (LsHostCall){.kind = LS_HOST_WRITE, .source = written});
  return call->object.origin ? last_event(call, call->object) : ls_sycl_unknown(call->reader);
}

static LsAddress barrier(const Call *call) {
  LsAddress waiter = g_str_equal(call->name, "ext_oneapi_submit_barrier")
                         ? call->object
                         : call->reader->path.submitting_to;
  if (waiter.origin)
    wait_for(call, call->args.len > 0 ? argument(call, 0) : waiter, waiter, TRUE);
  return submitted(call, (LsAddress){0});
}

static LsAddress submit(const Call *call) {
  LsSyclReader *reader = call->reader;
  LsAddress outer = reader->path.submitting_to;
  reader->path.submitting_to = outer.origin ? outer : call->object;
  ls_sycl_run_lambdas(reader, call->site, call->args);
  reader->path.submitting_to = outer;
  return submitted(call, (LsAddress){0});
}

/* Operators */

static const char *settings_of(const Call *call, LsAddress descriptor) {
  const char *settings = thing_of(call, descriptor)->settings;
  return settings ? settings : ls_sycl_key(call->reader, descriptor);
}

static LsAddress set_descriptor(const Call *call) {
  LsSyclReader *reader = call->reader;
  LsThing *descriptor = thing_of(call, call->object);
  LsStrings keys = {0};
  descriptor->is_average = FALSE;
  LS_EACH (arg, call->args) {
    const char *name = thing_of(call, arg.value)->name;
    descriptor->is_average |= name && strstr(name, "pooling_avg");
    ls_list_push(reader->path.arena, &keys, ls_sycl_key(reader, arg.value));
  }
  descriptor->settings = ls_strings_join(reader->path.arena, keys, ",");
  reader->path.n_effects++;
  return (LsAddress){0};
}

static const char *spelling(const Call *call, int position) {
  LsSyclReader *reader = call->reader;
  LsAddress value = argument(call, position);
  const char *name = thing_of(call, value)->name;
  if (name && value.offset == 0 && !value.rest)
    return ls_strdup(reader->keep, name);
  return ls_cpp_text(reader->keep, reader->tokens, call->site.args.items[position]);
}

static LsHostCall describe_operator(const Call *call, LsHostCallKind kind) {
  LsSyclReader *reader = call->reader;
  gboolean is_forward = kind == LS_HOST_FORWARD;
  LsAddress queue = ls_sycl_load(reader, get_queue(call)).value, alpha = argument(call, 1);
  LsHostCall described = {
      .kind = kind,
      .queue = queue,
      .operation =
          ls_format(reader->path.arena, "%s %s", strstr(call->name, "lrn") ? "lrn" : "pooling",
                    settings_of(call, argument(call, 0))),
      .shape = settings_of(call, argument(call, is_forward ? 2 : 6)),
      .source = argument(call, is_forward ? 3 : 7),
      .result = argument(call, is_forward ? 6 : 3),
      .workspace = argument(call, ls_sycl_workspace_position(kind)),
      .is_skipped = ls_sycl_is_number(alpha) && alpha.offset == 0,
      .ignores_contents = thing_of(call, argument(call, 0))->is_average,
      .is_async = g_str_has_prefix(call->name, "async_"),
      .is_out_of_order = thing_of(call, queue)->is_out_of_order,
  };
  described.starts_empty =
      described.workspace.origin
          ? thing_of(call, ls_sycl_load(reader, described.workspace).value)->is_empty_workspace
          : g_str_equal(reader->root->name, "main");
  return described;
}

static LsAddress run_operator(const Call *call, LsHostCallKind kind) {
  LsSyclReader *reader = call->reader;
  int position = ls_sycl_workspace_position(kind);
  ls_sycl_library_object(reader, call->object);
  if (call->args.len < position || call->args.len > position + 1) {
    ls_sycl_doubt(reader, call->site.name, "the arguments of the call");
    return ls_sycl_unknown(reader);
  }
  LsHostCall described = describe_operator(call, kind);
  LsSyclSite *site = ls_sycl_record(reader, call->site, described);
  if (!site->source) {
    site->source = spelling(call, kind == LS_HOST_FORWARD ? 3 : 7);
    site->workspace = described.workspace.origin ? spelling(call, position) : NULL;
  }
  LsAddress event = last_event(call, described.queue);
  if (!described.is_async && !described.is_skipped)
    wait_for(call, event, (LsAddress){0}, FALSE);
  return event;
}

/* Memory and containers */

static LsAddress allocate(const Call *call) {
  return ls_sycl_fresh(call->reader);
}

static LsAddress overwrite(const Call *call) {
  /* `std::copy` and `queue.copy` name their source first. */
  int target = !g_str_equal(call->name, "copy") ? 0 : call->object.origin ? 1 : 2;
  return submitted(call, argument(call, target));
}

static LsAddress contents(const Call *call) {
  if (!thing_of(call, call->object)->thread)
    return call->object;
  host_wait(call);
  return ls_sycl_unknown(call->reader);
}

static LsAddress size_of(const Call *call) {
  return ls_sycl_member(call->reader, call->object, "size").value;
}

static LsAddress start_thread(const Call *call) {
  return call->args.len > 0 ? ls_sycl_start_thread(call->reader, call->site, call->args)
                            : ls_sycl_unknown(call->reader);
}

static LsAddress push_back(const Call *call) {
  const LsThing *first = thing_of(call, argument(call, 0));
  gboolean is_thread =
      g_str_equal(call->name, "emplace_back") && (first->lambda || call->args.len > 1);
  ls_sycl_append(call->reader, call->object, is_thread ? start_thread(call) : argument(call, 0));
  call->reader->path.n_effects++;
  return (LsAddress){0};
}

static LsAddress swap(const Call *call) {
  if (call->args.len == 2) {
    ls_sycl_store(call->reader, call->args.items[0].place, argument(call, 1));
    ls_sycl_store(call->reader, call->args.items[1].place, argument(call, 0));
  }
  return submitted(call, (LsAddress){0});
}

static const struct {
  const char *names;
  LsAddress (*run)(const Call *call);
} library[] = {
    {"get_in_order_queue get_default_queue in_order_queue default_queue get_out_of_order_queue "
     "out_of_order_queue",
     default_queue},
    {"create_queue create_in_order_queue create_out_of_order_queue", create_queue},
    {"get_queue", get_queue},
    {"set_queue create_engine", set_queue},
    {"wait wait_and_throw join", host_wait},
    {"queues_wait_and_throw", wait_for_all},
    {"ext_oneapi_submit_barrier ext_oneapi_barrier depends_on", barrier},
    {"submit parallel_for single_task", submit},
    {"set", set_descriptor},
    {"malloc calloc malloc_device malloc_shared malloc_host aligned_alloc_device dpct_malloc "
     "make_unique make_shared",
     allocate},
    {"memcpy memset fill copy dpct_memcpy dpct_memset async_dpct_memcpy", overwrite},
    {"data get begin", contents},
    {"size", size_of},
    {"async host_task", start_thread},
    {"push_back emplace_back", push_back},
    {"swap", swap},
};

gboolean ls_sycl_call_library(LsSyclReader *reader, LsSyclCall call, LsAddress object,
                              LsOperands args, LsAddress *result) {
  Call made = {reader, call, ls_cpp_at(reader->tokens, call.name)->text, object, args};
  LsHostCallKind kind;
  if (ls_sycl_is_operator(made.name, &kind)) {
    *result = run_operator(&made, kind);
    return TRUE;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(library); i++) {
    if (ls_word_in(made.name, library[i].names)) {
      *result = library[i].run(&made);
      return TRUE;
    }
  }
  return FALSE;
}
