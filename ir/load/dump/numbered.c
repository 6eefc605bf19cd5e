/* Any folder whose files are snapshots in the order of their names. */
#include "ir/load/dump/entry.h"

#include <string.h>

/* Reports, build products and the like, which lie beside the snapshots. */
static gboolean is_companion(const char *name) {
  return g_regex_match_simple(
      "\\.(html|md|json|jsonl|so|o|a|h|npy|npz|png|svg|pdf|tar|pyc|cmake)$|"
      "^(py_code_|api_param_|CMakeLists|Makefile|README)|_graph_builder\\.py$",
      name, G_REGEX_RAW, 0);
}

/* "007_tir.Simplify.py" is "tir.Simplify", and "ascgraph_00002_k_AfterMergeAxis_0.txt" is
 * "k_AfterMergeAxis". */
static const char *title_of(LsArena *arena, const char *name) {
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  g_autoptr(GRegex) noise =
      g_regex_new("^(ascgraph_|ge_onnx_|ge_proto_)?\\d+[_. -](graph_\\d+_)?|"
                  "(_0(?=\\.txt)|_ir(?=\\.cc))?\\.(py|txt|pbtxt|tir|ir|cc|log)$",
                  0, 0, NULL);
  g_autofree char *title = g_regex_replace_literal(noise, valid, -1, 0, "", 0, NULL);
  return ls_strdup(arena, title && *title ? title : valid);
}

/* AutoFuse writes most graphs twice. The `ascgraph` file says more, so it stands for both. */
static gboolean is_second_copy(LsArena *arena, const char *name, LsStrings ascgraph_titles) {
  if (!g_str_has_prefix(name, "ge_onnx_"))
    return FALSE;
  const char *title = title_of(arena, name);
  LS_EACH (other, ascgraph_titles)
    if (g_str_equal(title, other))
      return TRUE;
  return FALSE;
}

/* The graph in "<graph>_<stage>". Most stages are one word. */
static const char *graph_of(LsArena *arena, const char *title) {
  g_autoptr(GRegex) stage = g_regex_new("_(?:(?:before|after)_partition|phase2graph_construct|_"
                                        "Subgraph_|(?:Before|After)UnfoldAscBackend_.*+|[^_]*+)$",
                                        G_REGEX_RAW, 0, NULL);
  g_autofree char *graph = g_regex_replace_literal(stage, title, -1, 0, "", 0, NULL);
  return ls_strdup(arena, graph ? graph : title);
}

/* AutoFuse names a tiling candidate by extending its graph's name, so the parent is the latest
 * earlier graph with the longest name that the last one's starts with. Candidates become siblings.
 */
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
  LsStrings ascgraphs = {0}, ascgraph_titles = {0}, names = {0};
  LS_EACH (name, folder->files) {
    if (g_str_has_prefix(name, "ascgraph_")) {
      ls_list_push(arena, &ascgraphs, name);
      ls_list_push(arena, &ascgraph_titles, title_of(arena, name));
    }
  }
  /* What is left of the outer graph's dumps comes before the kernel's own stages. */
  LS_EACH (name, folder->files)
    if (!is_companion(name) && !g_str_has_prefix(name, "ascgraph_") &&
        !is_second_copy(arena, name, ascgraph_titles))
      ls_list_push(arena, &names, name);
  ls_list_extend(arena, &names, ascgraphs);

  int first = entries->len;
  LsStrings graphs = {0};
  LS_EACH (name, names) {
    LsDumpEntry entry = {ls_format(arena, "%s/%s", folder->path, name), title_of(arena, name)};
    gboolean is_graph = g_str_has_prefix(name, "ascgraph_") || g_str_has_prefix(name, "ge_onnx_");
    ls_list_push(arena, &graphs, is_graph ? graph_of(arena, entry.title) : "");
    int parent = parent_by_name(graphs);
    entry.parent = parent < 0 ? -1 : first + parent;
    ls_list_push(arena, entries, entry);
  }
  return names.len > 0;
}
