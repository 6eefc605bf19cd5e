/* The interpreter. Each case is a function whose input `A` holds 1, 2, 3... and whose output is
 * `B`. */
#include "ir/exec/run.h"
#include "tests/support/support.h"

typedef struct {
  const char *name, *type;
  int length; /* of A and B */
  const char *body;
  const char *expected; /* B's elements, or the trouble */
} Case;

static const Case cases[] = {
    {"narrow-integers-wrap", "int8", 4,
     "for i in range(4):\n"
     "    B[i] = A[i] * T.int8(100)\n",
     "100 -56 44 -112"},
    {"unsigned", "uint8", 3,
     "for i in range(3):\n"
     "    B[i] = (A[i] - T.uint8(2)) // T.uint8(2)\n",
     "127 0 0"},
    {"division", "int32", 4,
     "B[0] = (0 - A[2]) // A[1]\n"
     "B[1] = (0 - A[2]) % A[1]\n"
     "B[2] = T.truncdiv(0 - A[2], A[1])\n"
     "B[3] = T.truncmod(0 - A[2], A[1])\n",
     "-2 1 -1 -1"},
    {"half-rounds-each-operation", "float16", 1, "B[0] = A[0] * T.float16(2048) + A[0] + A[0]\n",
     "2048"},
    {"intrinsics", "int32", 3,
     "B[0] = T.shift_left(A[2], 4) | A[0]\n"
     "B[1] = T.Cast('int32', T.sqrt(T.Cast('float32', A[1] * 50)))\n"
     "B[2] = T.reinterpret('int32', T.Cast('float32', A[0]))\n",
     "49 10 1065353216"},
    {"lazy-choice", "int32", 3,
     "for i in range(3):\n"
     "    B[i] = T.if_then_else(i > 0 and A[i - 1] > 1, 6 // i, -1)\n",
     "-1 -1 3"},
    {"while", "int32", 2,
     "while B[0] < 10:\n"
     "    B[0] = B[0] * 2 + A[0]\n"
     "    B[1] = B[1] + 1\n",
     "15 4"},
    {"init-and-guard", "int32", 5,
     "for o, i in T.grid(2, 4):\n"
     "    with T.block('sum'):\n"
     "        k = T.axis.reduce(5, o * 4 + i)\n"
     "        T.where(o * 4 + i < 5)\n"
     "        with T.init():\n"
     "            B[0] = 100\n"
     "        B[0] = B[0] + A[k]\n",
     "115 0 0 0 0"},
    {"matched-buffer", "int32", 6,
     "for o in range(2):\n"
     "    with T.block('half'):\n"
     "        v = T.axis.spatial(2, o)\n"
     "        part = T.match_buffer(A[v * 3 : v * 3 + 3], (3,), 'int32')\n"
     "        for i in range(3):\n"
     "            B[v * 3 + i] = part[2 - i]\n",
     "3 2 1 6 5 4"},
    {"strided-alias", "int32", 6,
     "grid = T.decl_buffer((3, 2), 'int32', data=A.data, strides=(1, 3))\n"
     "for i, j in T.grid(3, 2):\n"
     "    B[i * 2 + j] = grid[i, j]\n",
     "1 4 2 5 3 6"},
    {"vectors-read-before-they-write", "int32", 5,
     "B[0:4] = A[T.Ramp(3, -1, 4)] * T.Broadcast(10, 4)\n"
     "B[1:5] = B[0:4]\n",
     "40 40 30 20 10"},
    {"buffer-of-vectors", "int32", 4,
     "pairs = T.decl_buffer((2,), 'int32x2', data=A.data)\n"
     "B[1:3] = pairs[0] + pairs[1]\n",
     "0 4 6 0"},
    {"cooperative-load", "int32", 8,
     "tile = T.alloc_buffer((8,), 'int32', scope='shared')\n"
     "for b in T.thread_binding(2, thread='blockIdx.x'):\n"
     "    for t in T.thread_binding(4, thread='threadIdx.x'):\n"
     "        for u in T.thread_binding(4, thread='threadIdx.x'):\n"
     "            tile[u] = A[b * 4 + u]\n"
     "        B[b * 4 + t] = tile[3 - t]\n",
     "4 3 2 1 8 7 6 5"},
    {"tree-reduction", "int32", 4,
     "tile = T.alloc_buffer((4,), 'int32', scope='shared')\n"
     "for t in T.thread_binding(4, thread='threadIdx.x'):\n"
     "    tile[t] = A[t]\n"
     "    for level in range(2):\n"
     "        if t < 2 - level:\n"
     "            tile[t] = tile[t] + tile[t + 2 - level]\n"
     "    B[t] = tile[0]\n",
     "10 10 10 10"},
    {"local-to-each-thread", "int32", 3,
     "own = T.alloc_buffer((1,), 'int32', scope='local')\n"
     "tile = T.alloc_buffer((3,), 'int32', scope='shared')\n"
     "for t in T.thread_binding(3, thread='threadIdx.x'):\n"
     "    own[0] = A[t] * 10\n"
     "    tile[t] = A[t]\n"
     "    B[t] = own[0] + tile[(t + 1) % 3]\n",
     "12 23 31"},
    {"nested-binding-is-one-thread", "int32", 2,
     "own = T.alloc_buffer((2,), 'int32', scope='local')\n"
     "for t in T.thread_binding(2, thread='threadIdx.x'):\n"
     "    for i in range(2):\n"
     "        own[i] = 0\n"
     "    for u in T.thread_binding(2, thread='threadIdx.x'):\n"
     "        own[u] = A[u]\n"
     "    B[t] = own[0] + own[1]\n",
     "1 2"},
    {"cross-thread-reduction", "int32", 4,
     "total = T.alloc_buffer((1,), 'int32', scope='local')\n"
     "for t in T.thread_binding(4, thread='threadIdx.x'):\n"
     "    with T.block('total'):\n"
     "        k = T.axis.reduce(4, t)\n"
     "        with T.init():\n"
     "            total[0] = 0\n"
     "        total[0] = total[0] + A[k]\n"
     "    B[t] = total[0] - A[t]\n",
     "9 8 7 6"},
    {"partial-sums-stay-apart", "int32", 4,
     "part = T.alloc_buffer((1,), 'int32', scope='local')\n"
     "for t in T.thread_binding(2, thread='threadIdx.x'):\n"
     "    part[0] = 0\n"
     "    for o in range(2):\n"
     "        with T.block('part'):\n"
     "            k = T.axis.reduce(4, o * 2 + t)\n"
     "            part[0] = part[0] + A[k]\n"
     "    B[t] = part[0]\n",
     "4 6 0 0"},
    {"allreduce", "int32", 4,
     "t = T.launch_thread('threadIdx.x', 4)\n"
     "best = T.decl_buffer((1,), 'int32', scope='local')\n"
     "with T.attr(T.comm_reducer(lambda x, y: T.max(x, y), [-9]), 'reduce_scope', 0):\n"
     "    T.tvm_thread_allreduce(T.uint32(1), A[t], t < 3, best[0], t)\n"
     "B[t] = best[0]\n",
     "3 3 3 3"},
    {"unwritten-is-poison", "float32", 1,
     "scratch = T.alloc_buffer((1000000000,), 'float32')\n"
     "B[0] = scratch[999999999]\n",
     "nan"},
    {"out-of-bounds", "int32", 3,
     "for i in range(3):\n"
     "    B[i] = A[i + 1]\n",
     "`A[3]` is read, outside the shape (3)"},
    {"divide-by-zero", "int32", 1, "B[0] = A[0] // B[0]\n", "an integer is divided by zero"},
    {"assertion", "int32", 1, "assert A[0] == 2, 'two'\nB[0] = 1\n", "an assertion fails: two"},
    {"opaque-call", "int32", 1, "T.evaluate(T.call_extern('int32', 'fill', B.data))\n",
     "the call to `fill` is opaque"},
    {"endless", "int32", 1,
     "while A[0] > 0:\n"
     "    B[0] = 1\n",
     "a run takes more than 1000000 operations"},
    {"greedy", "int32", 1,
     "scratch = T.alloc_buffer((4096, 64), 'int32')\n"
     "for i in range(4096):\n"
     "    scratch[i, 0] = 1\n",
     "with `scratch`, the buffers take more than 1 MiB"},
};

static const char *run_case(const Case *test, LsRunOptions options) {
  g_auto(GStrv) lines = g_strsplit(test->body, "\n", -1);
  g_autofree char *body = g_strjoinv("\n    ", lines);
  g_autofree char *script = g_strdup_printf(
      "@T.prim_func\ndef f(A: T.Buffer((%d,), '%s'), B: T.Buffer((%d,), '%s')):\n    %s\n",
      test->length, test->type, test->length, test->type, body);
  LsTimeline *timeline = ls_test_load(script);
  g_test_queue_destroy((GDestroyNotify)ls_timeline_unref, timeline);
  LsArena *arena = timeline->arena;
  const LsFunc *func = ls_module_entry(ls_test_result(timeline));
  LsArguments *arguments = ls_arguments_bind(arena, func, (LsInputs){0}, (LsSizes){0}, NULL);
  LsArray *a = arguments->params.items[0].array, *b = arguments->params.items[1].array;
  for (int i = 0; i < test->length; i++)
    ls_array_set(a, i, ls_value_cast(a->type, LS_INT64, (LsValue){i + 1}));
  const LsTrouble *trouble = ls_run(arena, ls_plain_new(arena, func), arguments, options);
  LsStrings values = {0};
  for (int i = 0; i < test->length; i++)
    ls_list_push(arena, &values, ls_value_text(arena, b->type, ls_array_get(b, i)));
  return trouble ? trouble->message : ls_strings_join(arena, values, " ");
}

static void test_case(const void *data) {
  const Case *test = data;
  LsRunOptions options = {.max_work = 1000000, .max_bytes = 1 << 20};
  g_assert_cmpstr(run_case(test, options), ==, test->expected);
}

static void test_cancellation(void) {
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  Case endless = {"", "int32", 1, .body = "while A[0] > 0:\n    B[0] = 1\n"};
  g_assert_cmpstr(run_case(&endless, (LsRunOptions){.cancellable = cancellable}), ==,
                  "the run was cancelled");
}

typedef struct {
  LsObserver base;
  LsArena *arena;
  LsStrings accesses;
} Recorder;

static void record(LsObserver *observer, const LsEvent *event) {
  Recorder *self = (Recorder *)observer;
  LsArena *arena = self->arena;
  ls_list_push(arena, &self->accesses,
               ls_format(arena, "%s: %s[%s] %s %d",
                         ls_integers_text(arena, ls_event_iteration(arena, event)),
                         event->site->buffer->name,
                         ls_integers_text(arena, ls_event_indices(arena, event)),
                         event->site->is_write ? "<-" : "->", (int)event->value.integer));
}

static void test_recording(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  Recorder recorder = {{.access = record}, .arena = arena};
  Case reverse = {"", "int32", 2, .body = "for i in range(2):\n    B[i] = A[1 - i] * 5\n"};
  run_case(&reverse, (LsRunOptions){.observer = &recorder.base});
  g_assert_cmpstr(ls_strings_join(arena, recorder.accesses, "; "), ==,
                  "0: A[1] -> 2; 0: B[0] <- 10; 1: A[0] -> 1; 1: B[1] <- 5");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/run/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_case);
  }
  g_test_add_func("/run/cancellation", test_cancellation);
  g_test_add_func("/run/recording", test_recording);
  return g_test_run();
}
