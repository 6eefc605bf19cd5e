/* AutoFuse's `kernel_meta_*` folders. The graph dumps hold neither the tile sizes nor the winning
 * case; `device/` has both in a header, beside the kernel's source. */
#include "ir/load/decode.h"
#include "ir/load/dump/entry.h"

#include <string.h>

#define SOURCE_SUFFIX "_op_kernel.cpp"
#define TILE_HEADER "autofuse_tiling_data.h"

gboolean ls_dump_is_build_folder(const LsDumpFolder *folder) {
  LS_EACH (name, folder->files)
    if (g_str_has_suffix(name, SOURCE_SUFFIX) || g_str_equal(name, TILE_HEADER))
      return TRUE;
  return strstr(folder->name, "kernel_meta") || g_str_has_suffix(folder->path, "/cv_common") ||
         (*folder->name && g_str_has_suffix(folder->path, "/pgo"));
}

/* Each `const uint32_t name = value;`. Kernels of several groups repeat the names. */
static LsOpAttrs read_tile_values(LsArena *arena, const char *path) {
  const LsSource *header = path ? ls_read_source(arena, path, NULL, NULL) : NULL;
  LsOpAttrs values = {0};
  g_autoptr(GRegex) constant = g_regex_new("\\bconst \\w++ (\\w++) = (\\d++)\\w*+;", 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(constant, header ? header->text : "", 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *name = g_match_info_fetch(match, 1), *value = g_match_info_fetch(match, 2);
    ls_list_push(arena, &values, (LsOpAttr){ls_strdup(arena, name), ls_strdup(arena, value)});
  }
  return values;
}

/* The source's name is the graph's in snake case, and a candidate's name goes on after that. */
static gboolean is_graph_of(const char *graph, const char *file) {
  for (const char *end = file + strlen(file) - strlen(SOURCE_SUFFIX); file < end; file++) {
    while (*graph && !g_ascii_isalnum(*graph) && g_ascii_isalnum(*file))
      graph++;
    if (g_ascii_isalnum(*file) && g_ascii_tolower(*graph++) != g_ascii_tolower(*file))
      return FALSE;
  }
  return !*graph || (*graph == '_' && !g_ascii_isdigit(graph[1]));
}

/* A final graph's name ends in the number of its case, except in the oldest release. */
static LsDumpEntry *find_winner(LsArena *arena, LsDumpEntries entries, const char *source,
                                const char *header) {
  const char *key = "";
  LsOpAttrs values = read_tile_values(arena, header);
  LS_EACH (value, values)
    key = !*key && g_str_equal(value.key, "tiling_key") ? value.value : key;
  guint64 position = g_ascii_strtoull(key, NULL, 10), n_seen = 0;
  LsDumpEntry *by_position = NULL;
  for (int i = 0; i < entries.len; i++) {
    LsDumpEntry *entry = &entries.items[i];
    if (entry->kernel_source != source)
      continue;
    if (g_str_has_suffix(entry->final_graph, ls_format(arena, "C%s", key)))
      return entry;
    by_position = n_seen++ <= position ? entry : by_position;
  }
  return by_position;
}

void ls_dump_find_kernel_files(LsArena *arena, const LsDumpFolder *folder, LsDumpEntries *entries) {
  LS_EACH (name, folder->files) {
    if (!g_str_has_suffix(name, SOURCE_SUFFIX))
      continue;
    const char *source = ls_format(arena, "%s/%s", folder->path, name);
    const char *header = ls_format(arena, "%s/%s", folder->path, TILE_HEADER);
    for (int i = 0; i < entries->len; i++)
      if (entries->items[i].final_graph && is_graph_of(entries->items[i].final_graph, name))
        entries->items[i].kernel_source = source;
    if (!g_file_test(header, G_FILE_TEST_IS_REGULAR))
      header = NULL;
    LsDumpEntry *winner = find_winner(arena, *entries, source, header);
    g_autofree char *title = g_utf8_make_valid(name, -1);
    if (!winner) {
      ls_list_push(arena, entries,
                   (LsDumpEntry){source, ls_strdup(arena, title), -1, .tile_values = header});
    } else if (header) {
      winner->tile_values = header;
      winner->title = ls_format(arena, "%s, chosen", winner->title);
    }
  }
}

static const LsOpGraph *with_tile_values(LsArena *arena, const LsOpGraph *graph, LsOpAttrs values) {
  LsOpGraph *tiled = ls_arena_copy(arena, graph, sizeof *graph);
  tiled->attrs = ls_list_copy(arena, graph->attrs);
  LS_EACH (value, values)
    ls_list_push(arena, &tiled->attrs,
                 (LsOpAttr){ls_format(arena, "tiling %s", value.key), value.value});
  return tiled;
}

void ls_dump_add_kernel_files(LsTimeline *reading, const LsDumpEntry *entry) {
  LsArena *arena = reading->arena;
  if (reading->steps.len != 1)
    return;
  LsSnapshot *snapshot = &reading->steps.items[0]->snapshot;
  LsOpAttrs values = read_tile_values(arena, entry->tile_values);
  snapshot->kernel_source =
      ls_read_source(arena, entry->kernel_source ? entry->kernel_source : entry->path, NULL, NULL);
  if (snapshot->graph) {
    snapshot->graph = with_tile_values(arena, snapshot->graph, values);
    snapshot->text = ls_op_graph_listing(arena, snapshot->graph);
  } else if (snapshot->text) {
    LsStrings lines = {0};
    LS_EACH (value, values)
      ls_list_push(arena, &lines, ls_format(arena, "// %s = %s", value.key, value.value));
    ls_list_push(arena, &lines, snapshot->text);
    snapshot->text = ls_strings_join(arena, lines, "\n");
  }
}
