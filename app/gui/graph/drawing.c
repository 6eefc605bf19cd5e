#include "app/gui/graph/drawing.h"

#include "render/graph/excerpt.h"
#include "render/graph/grouping.h"
#include "render/graph/helper.h"

struct LsFolds {
  LsFolding folding;
  GHashTable *choices; /* whether the group with this key is open */
};

/* Reference counted. */
typedef struct LsWholePicture {
  LsArena *arena;
  const LsPicture *picture;
} Whole;

LsFolds *ls_folds_new(void) {
  LsFolds *folds = g_new0(LsFolds, 1);
  folds->choices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return folds;
}

void ls_folds_free(LsFolds *folds) {
  g_hash_table_unref(folds->choices);
  g_free(folds);
}

static void copy_choice(void *key, void *open, void *choices) {
  g_hash_table_insert(choices, g_strdup(key), open);
}

const LsFolds *ls_folds_copy(LsArena *arena, const LsFolds *folds) {
  LsFolds *copy = ls_arena_adopt(arena, ls_folds_new(), (GDestroyNotify)ls_folds_free);
  copy->folding = folds->folding;
  g_hash_table_foreach(folds->choices, copy_choice, copy->choices);
  return copy;
}

void ls_folds_reset(LsFolds *folds, LsFolding folding) {
  folds->folding = folding;
  g_hash_table_remove_all(folds->choices);
}

static char *key_of(const LsPicture *picture, int group) {
  GString *key = g_string_new(NULL);
  for (; group != LS_NO_GROUP; group = picture->groups.items[group - 1].parent)
    g_string_append_printf(key, "%s\n", picture->groups.items[group - 1].title);
  return g_string_free(key, FALSE);
}

void ls_folds_set(LsFolds *folds, const LsPicture *picture, int group, gboolean open) {
  g_hash_table_insert(folds->choices, key_of(picture, group), GINT_TO_POINTER(open));
}

/* It is enough to take back the choices to fold. So a search leaves no trail of open groups. */
void ls_folds_open_round(LsFolds *folds, const LsPicture *picture, int position) {
  for (int group = picture->nodes.items[position].group; group != LS_NO_GROUP;
       group = picture->groups.items[group - 1].parent) {
    g_autofree char *key = key_of(picture, group);
    if (!g_hash_table_lookup(folds->choices, key))
      g_hash_table_remove(folds->choices, key);
  }
}

static gboolean *find_open_groups(LsArena *arena, const LsDrawing *drawing) {
  const LsPicture *picture = drawing->whole->picture;
  const LsFolds *folds = drawing->folds;
  gboolean *open = ls_picture_choose_open_groups(arena, picture);
  for (int group = 1; folds->folding != LS_FOLDING_AUTOMATIC && group <= picture->groups.len;
       group++)
    open[group] = folds->folding == LS_FOLDING_NONE;
  LS_EACH (id, drawing->selected) {
    int node = ls_picture_find(picture, id);
    if (node >= 0)
      ls_picture_open_group(picture, open, picture->nodes.items[node].group);
  }
  for (int group = 1; g_hash_table_size(folds->choices) > 0 && group <= picture->groups.len;
       group++) {
    g_autofree char *key = key_of(picture, group);
    void *choice;
    if (g_hash_table_lookup_extended(folds->choices, key, NULL, &choice))
      open[group] = GPOINTER_TO_INT(choice);
  }
  return open;
}

static void clear_whole(void *whole) {
  ls_arena_free(((Whole *)whole)->arena);
}

static void release_whole(void *whole) {
  g_atomic_rc_box_release_full(whole, clear_whole);
}

static Whole *new_whole(const LsGraphSubject *subject) {
  Whole *whole = g_atomic_rc_box_new(Whole);
  whole->arena = ls_arena_new();
  LsPicture *picture =
      ls_graph_against(whole->arena, subject->timeline, subject->step, subject->base.timeline,
                       subject->base.step, subject->kind, subject->function);
  LS_EACH (diag, subject->diagnostics)
    ls_picture_mark_faults(picture, diag);
  ls_picture_add_automatic_groups(picture);
  whole->picture = picture;
  return whole;
}

void ls_drawing_share_whole(LsArena *arena, LsDrawing *drawing, const LsDrawing *earlier) {
  drawing->whole = ls_arena_adopt(arena, g_atomic_rc_box_acquire(earlier->whole), release_whole);
}

static const LsPicture *make_excerpt(LsArena *arena, const LsDrawing *drawing) {
  const LsPicture *whole = drawing->whole->picture;
  if (drawing->only_neighbours) {
    const LsPicture *near = ls_picture_neighbourhood(arena, whole, drawing->selected);
    if (near->nodes.len > 0)
      return near;
  }
  return whole->folds ? ls_picture_fold(arena, whole, find_open_groups(arena, drawing)) : whole;
}

void ls_drawing_make(LsArena *arena, LsDrawing *drawing, GCancellable *cancellable) {
  if (!drawing->whole)
    drawing->whole = ls_arena_adopt(arena, new_whole(&drawing->subject), release_whole);
  g_autoptr(GError) error = NULL;
  drawing->picture = make_excerpt(arena, drawing);
  drawing->layout = ls_graph_lay_out(arena, drawing->picture,
                                     &(LsGraphOptions){.cancellable = cancellable}, &error);
  drawing->failure = error ? ls_strdup(arena, error->message) : NULL;
}

const LsPicture *ls_drawing_get_whole(const LsDrawing *drawing) {
  return drawing->whole->picture;
}
