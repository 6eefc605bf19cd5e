/* A call goes to the file's own code, which is followed; to a library, which is modelled; or else
 * to unseen code, which could do anything. */
#include "ir/load/sycl/reader.h"

#define MAX_CALL_DEPTH 16

#define C_LIBRARY                                                                                  \
  "abort abs assert exit exp fabs fflush fprintf free log max min pow printf puts rand sizeof "    \
  "snprintf sqrt srand static_assert"
#define PLAIN_TYPES "auto bool char short int long unsigned float double size_t"

static LsAddress follow(LsSyclReader *reader, LsSyclCall call, const LsScope *scope, LsAddress self,
                        LsOperands args) {
  LsCppTokens tokens = reader->tokens;
  if (reader->path.chain.len == MAX_CALL_DEPTH) {
    ls_sycl_doubt(reader, call.name, "the recursion");
    return ls_sycl_unknown(reader);
  }
  const LsScope *outer_scope = reader->path.scope;
  LsAddress outer_self = reader->path.self;
  reader->path.scope = scope;
  reader->path.self = self;
  ls_list_push(reader->path.arena, &reader->path.chain, call);

  LsCppRanges params = {0};
  if (call.callee->params >= 0)
    params = ls_cpp_split(reader->path.arena, tokens, ls_cpp_inside(tokens, call.callee->params));
  for (int i = 0; i < params.len; i++)
    ls_sycl_declare_parameter(reader, params.items[i], i < args.len ? &args.items[i] : NULL);
  LsFlow flow = ls_sycl_run(reader, (LsCppRange){call.callee->body + 1, call.callee->end});

  reader->path.chain.len--;
  reader->path.scope = outer_scope;
  reader->path.self = outer_self;
  return flow == LS_FLOW_RETURN ? reader->path.returned : ls_sycl_unknown(reader);
}

void ls_sycl_run_lambdas(LsSyclReader *reader, LsSyclCall call, LsOperands args) {
  LS_EACH (arg, args)
    if (ls_sycl_thing(reader, arg.value)->lambda)
      ls_sycl_call_value(reader, (LsSyclCall){.name = call.name, .close = -1}, arg.value,
                         (LsOperands){0});
}

static LsAddress call_unseen(LsSyclReader *reader, LsSyclCall call, LsOperands args) {
  LsHostCall unseen = {.kind = LS_HOST_UNSEEN};
  gboolean gets_lambda = FALSE;
  LS_EACH (arg, args) {
    ls_list_extend(reader->path.arena, &unseen.given,
                   LS_LIST_OF(LsAddresses, arg.value, arg.place));
    gets_lambda |= ls_sycl_thing(reader, arg.value)->lambda != NULL;
  }
  for (int i = 0; i < MIN(args.len, call.args.len); i++)
    if (ls_cpp_is(reader->tokens, call.args.items[i].start, "&"))
      ls_sycl_store(reader, args.items[i].value, ls_sycl_unknown(reader));
  ls_sycl_record(reader, call, unseen);
  if (gets_lambda) {
    ls_sycl_run_lambdas(reader, call, args);
    ls_sycl_record(reader, call, unseen);
  }
  return ls_sycl_unknown(reader);
}

LsAddress ls_sycl_call_value(LsSyclReader *reader, LsSyclCall call, LsAddress callee,
                             LsOperands args) {
  const LsThing *thing = ls_sycl_thing(reader, callee);
  call.callee = thing->lambda;
  if (call.callee)
    return follow(reader, call, thing->captures, reader->path.self, args);
  if (thing->name)
    call.callee = ls_cpp_resolve(reader->path.arena, &reader->file->outline, thing->name, args.len);
  return call.callee ? follow(reader, call, NULL, (LsAddress){0}, args)
                     : call_unseen(reader, call, args);
}

LsAddress ls_sycl_start_thread(LsSyclReader *reader, LsSyclCall call, LsOperands args) {
  LsHostThread *thread = ls_new(reader->path.arena, LsHostThread);
  *thread = (LsHostThread){reader->path.thread, G_MAXINT};

  /* `std::async` may be given a policy first. */
  int body = args.len > 1 && ls_cpp_mentions(reader->tokens, call.args.items[0], "launch");
  if (body == 0 || !ls_cpp_mentions(reader->tokens, call.args.items[0], "deferred"))
    reader->path.thread = thread;
  call.args = ls_list_slice(call.args, body + 1, call.args.len);
  call.close = call.args.len > 0 ? call.close : -1;
  ls_sycl_call_value(reader, call, args.items[body].value, ls_list_slice(args, body + 1, args.len));
  reader->path.thread = thread->parent;

  LsAddress handle = ls_sycl_library_object(reader, ls_sycl_fresh(reader));
  ls_sycl_thing(reader, handle)->thread = thread;
  return handle;
}

static const LsCppFunction *resolve(LsSyclReader *reader, int name, LsOperands args) {
  return ls_cpp_resolve(reader->path.arena, &reader->file->outline,
                        ls_cpp_at(reader->tokens, name)->text, args.len);
}

static LsAddress construct_queue(LsSyclReader *reader, LsSyclCall call, LsOperands args) {
  if (args.len == 1 && ls_sycl_thing(reader, args.items[0].value)->is_library &&
      !ls_cpp_mentions(reader->tokens, call.args.items[0],
                       "get_device in_order get_current_device"))
    return args.items[0].value;
  LsAddress queue = ls_sycl_fresh(reader);
  gboolean is_in_order = FALSE;
  LS_EACH (arg, args)
    is_in_order |= g_strcmp0(ls_sycl_thing(reader, arg.value)->settings, "in_order") == 0;
  ls_sycl_thing(reader, queue)->is_out_of_order = !is_in_order;
  return ls_sycl_library_object(reader, queue);
}

/* A property list is known by the one property that matters. */
static LsAddress construct_plain(LsSyclReader *reader, LsCppRange type, LsOperands args) {
  LsAddress object = ls_sycl_library_object(reader, ls_sycl_fresh(reader));
  LsThing *thing = ls_sycl_thing(reader, object);
  thing->is_empty_workspace = ls_cpp_is(reader->tokens, type.end - 1, "memory") && args.len == 0;
  if (ls_cpp_mentions(reader->tokens, type, "in_order"))
    thing->settings = "in_order";
  LS_EACH (arg, args)
    if (ls_cpp_mentions(reader->tokens, type, "property_list") && !thing->settings)
      thing->settings = ls_sycl_thing(reader, arg.value)->settings;
  if (ls_cpp_mentions(reader->tokens, type, "vector"))
    ls_sycl_store(reader, ls_sycl_member(reader, object, "size").place,
                  args.len > 0 ? args.items[0].value : (LsAddress){0});
  return object;
}

LsAddress ls_sycl_construct(LsSyclReader *reader, LsSyclCall call, LsCppRange type,
                            LsOperands args) {
  LsCppTokens tokens = reader->tokens;
  int last = type.end - 1;
  if (ls_cpp_in(tokens, last, "thread jthread") && args.len > 0)
    return ls_sycl_start_thread(reader, call, args);
  if (ls_cpp_is(tokens, last, "queue"))
    return construct_queue(reader, call, args);
  if (ls_cpp_in(tokens, last, PLAIN_TYPES))
    return ls_sycl_unknown(reader);
  if (ls_cpp_mentions(tokens, type, LS_SYCL_LIBRARIES))
    return construct_plain(reader, type, args);

  LsAddress object = ls_sycl_fresh(reader);
  call.callee = resolve(reader, last, args);
  if (call.callee)
    follow(reader, call, NULL, object, args);
  else if (args.len > 0)
    call_unseen(reader, call, args);
  return object;
}

LsAddress ls_sycl_call_function(LsSyclReader *reader, LsSyclCall call, LsCppRange name,
                                LsOperands args) {
  LsCppTokens tokens = reader->tokens;
  gboolean is_library =
      ls_cpp_in(tokens, name.start + ls_cpp_is(tokens, name.start, "::"), LS_SYCL_LIBRARIES);
  call.callee = is_library ? NULL : resolve(reader, call.name, args);
  if (call.callee)
    return follow(reader, call, NULL, call.callee->is_method ? reader->path.self : (LsAddress){0},
                  args);
  LsAddress result;
  gboolean is_c =
      ls_cpp_in(tokens, call.name, "malloc calloc memcpy memset malloc_device malloc_shared");
  if ((is_library || is_c) && ls_sycl_call_library(reader, call, (LsAddress){0}, args, &result))
    return result;
  if (!is_library)
    return ls_cpp_in(tokens, call.name, C_LIBRARY) ? ls_sycl_unknown(reader)
                                                   : call_unseen(reader, call, args);
  if (ls_cpp_in(tokens, call.name, "thread jthread queue memory in_order property_list vector"))
    return ls_sycl_construct(reader, call, (LsCppRange){name.start, call.name + 1}, args);
  ls_sycl_run_lambdas(reader, call, args);
  return ls_sycl_library_object(reader, ls_sycl_unknown(reader));
}

LsAddress ls_sycl_call_method(LsSyclReader *reader, LsSyclCall call, LsAddress object,
                              LsOperands args) {
  gboolean is_library = ls_sycl_thing(reader, object)->is_library;
  LsHostCallKind kind;
  gboolean is_operator = ls_sycl_is_operator(ls_cpp_at(reader->tokens, call.name)->text, &kind);
  call.callee = is_library || is_operator ? NULL : resolve(reader, call.name, args);
  if (call.callee)
    return follow(reader, call, NULL, object, args);
  LsAddress result;
  if (ls_sycl_call_library(reader, call, object, args, &result))
    return result;
  if (!is_library)
    return call_unseen(reader, call, args);
  /* The engine's other operators keep no workspace, and write to their last argument. */
  if (args.len > 1)
    ls_sycl_record(reader, call,
                   (LsHostCall){.kind = LS_HOST_WRITE, .source = ls_list_last(args).value});
  ls_sycl_run_lambdas(reader, call, args);
  return ls_sycl_library_object(reader, ls_sycl_unknown(reader));
}
