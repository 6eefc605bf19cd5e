/* Any folder whose files are snapshots in the order of their names. */
#include "ir/load/dump/entry.h"

#include <string.h>

typedef struct {
  LsArena *arena;
  GRegex *companion, *noise, *stage;
} Namer;

static GRegex *compile(LsArena *arena, const char *pattern) {
  return ls_arena_adopt(arena, g_regex_new(pattern, G_REGEX_RAW, 0, NULL),
                        (GDestroyNotify)g_regex_unref);
}

static Namer namer_new(LsArena *arena, LsArena *scratch) {
  return (Namer){
      arena,
      /* Reports, build products and the like, which lie beside the snapshots. */
      .companion = compile(
          scratch, "\\.(html|md|json|jsonl|so|o|a|h|npy|npz|png|svg|pdf|tar|pyc|cmake|swp)$|~$|"
                   "^(py_code_|api_param_|CMakeLists|Makefile|README|Thumbs\\.db|desktop\\.ini)|"
                   "_graph_builder\\.py$"),
      .noise = compile(scratch, "(?<![^/])(ascgraph_|ge_onnx_|ge_proto_)?\\d+[_. -](graph_\\d+_)?|"
                                "(_0(?=\\.txt)|_ir(?=\\.cc))?\\.(py|txt|pbtxt|tir|ir|cc|cpp|log)$"),
      /* Most of AutoFuse's stages are one word. */
      .stage = compile(scratch, "_(?:(?:before|after)_partition|phase2graph_construct|_Subgraph_|"
                                "(?:Before|After)UnfoldAscBackend_.*+|[^_]*+)$"),
  };
}

static const char *without(const Namer *self, GRegex *pattern, const char *text) {
  g_autofree char *rest = g_regex_replace_literal(pattern, text, -1, 0, "", 0, NULL);
  return ls_strdup(self->arena, rest && *rest ? rest : text);
}

/* What the stages of MLC-LLM's `--debug-dump` hold. */
static const char *mlc_title(const char *name) {
  static const char *const stages[] = {
      "phase 0: input",      "phase 1: graph passes", "phase 2: lowered and fused",
      "phase 3: TIR fusion", "phase 4: scheduled",    "phase 5: memory planned"};
  const char *number = g_str_has_prefix(name, "debug-phase") ? name + strlen("debug-phase") : "";
  if (*number >= '0' && *number < '0' + (int)G_N_ELEMENTS(stages) && number[1] == '.')
    return stages[*number - '0'];
  return g_str_has_prefix(name, "debug-final.") ? "final" : NULL;
}

/* "007_tir.Simplify.py" is "tir.Simplify", "ascgraph_00002_k_AfterMergeAxis_0.txt" is
 * "k_AfterMergeAxis", and "03_Simplify_before.tir" is "before Simplify". */
static const char *title_of(const Namer *self, const char *name) {
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  const char *title = mlc_title(name) ? mlc_title(name) : without(self, self->noise, valid);
  gboolean is_before = g_str_has_suffix(title, "_before");
  if (!is_before && !g_str_has_suffix(title, "_after"))
    return title;
  return ls_format(self->arena, "%s%.*s", is_before ? "before " : "",
                   (int)(strrchr(title, '_') - title), title);
}

static gboolean has_place(const char *name) {
  return strpbrk(name, "0123456789") || strstr(name, "input.") || strstr(name, "final.");
}

/* Beside numbered files, the others are the user's script, notes and logs. */
static LsStrings find_snapshots(const Namer *self, LsStrings files) {
  LsStrings all = {0}, numbered = {0};
  LS_EACH (name, files) {
    if (g_regex_match(self->companion, name, 0, NULL))
      continue;
    ls_list_push(self->arena, &all, name);
    if (has_place(name))
      ls_list_push(self->arena, &numbered, name);
  }
  return numbered.len * 2 > all.len ? numbered : all;
}

/* AutoFuse writes most graphs twice, under numbers that differ. The `ascgraph` file says more, so
 * it stands for both; a stage that has only the other file keeps its place among those. */
static LsStrings merge_copies(const Namer *self, LsStrings names) {
  LsArena *arena = self->arena;
  LsStrings ascgraphs = {0}, titles = {0}, merged = {0};
  g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
  LS_EACH (name, names) {
    if (g_str_has_prefix(name, "ascgraph_")) {
      ls_list_push(arena, &ascgraphs, name);
      ls_list_push(arena, &titles, title_of(self, name));
      g_hash_table_add(known, (char *)ls_list_last(titles));
    }
  }
  int n_placed = 0;
  LS_EACH (name, names) {
    if (g_str_has_prefix(name, "ascgraph_"))
      continue;
    const char *title = g_str_has_prefix(name, "ge_onnx_") ? title_of(self, name) : "";
    if (!g_hash_table_contains(known, title)) {
      ls_list_push(arena, &merged, name);
      continue;
    }
    int twin = n_placed;
    while (twin < titles.len && !g_str_equal(titles.items[twin], title))
      twin++;
    while (twin < titles.len && n_placed <= twin)
      ls_list_push(arena, &merged, ascgraphs.items[n_placed++]);
  }
  ls_list_extend(arena, &merged, ls_list_slice(ascgraphs, n_placed, ascgraphs.len));
  return merged;
}

/* AutoFuse names a tiling candidate by extending its graph's name, so the parent is the latest
 * earlier graph with the longest name that the last one's starts with. Candidates
 * become siblings. */
static int parent_by_name(LsStrings graphs) {
  const char *own = ls_list_last(graphs);
  int best = graphs.len - 2;
  gsize longest = 0;
  for (int i = graphs.len - 2; i >= 0 && longest < strlen(own); i--) {
    const char *name = graphs.items[i];
    gsize length = strlen(name);
    if (length > longest && g_str_has_prefix(own, name) && !g_ascii_isalnum(own[length])) {
      best = i;
      longest = length;
    }
  }
  return best;
}

gboolean ls_dump_list_numbered(LsTimeline *timeline, const LsDumpFolder *folder,
                               LsDumpEntries *entries) {
  LsArena *arena = timeline->arena;
  g_autoptr(LsArena) scratch = ls_arena_new();
  Namer namer = namer_new(arena, scratch);
  LsStrings names = merge_copies(&namer, find_snapshots(&namer, folder->files)), graphs = {0};
  int first = entries->len;
  LS_EACH (name, names) {
    LsDumpEntry entry = {ls_format(arena, "%s/%s", folder->path, name), title_of(&namer, name)};
    gboolean is_graph = g_str_has_prefix(name, "ascgraph_") || g_str_has_prefix(name, "ge_onnx_");
    ls_list_push(scratch, &graphs, is_graph ? without(&namer, namer.stage, entry.title) : "");
    int parent = parent_by_name(graphs);
    entry.parent = parent < 0 ? -1 : first + parent;
    if (is_graph && g_str_has_suffix(entry.title, "_AutoFuseAfterOptimize"))
      entry.final_graph = ls_list_last(graphs);
    ls_list_push(arena, entries, entry);
  }
  return names.len > 0;
}
