/* Each view is made when it is first shown, so that the window opens sooner. */
#include "app/gui/code-view.h"
#include "app/gui/graph/graph-view.h"
#include "app/gui/match/match-view.h"
#include "app/gui/support.h"
#include "app/gui/tiles/tiles-view.h"
#include "app/gui/window/window-private.h"

static void *make_diff(LsWindow *self) {
  self->diff_view = g_object_new(LS_TYPE_DIFF_VIEW, NULL);
  ls_diff_view_bind(self->diff_view, self->browser);
  return self->diff_view;
}

static void *make_graph(LsWindow *self) {
  LsGraphView *view = g_object_new(LS_TYPE_GRAPH_VIEW, NULL);
  ls_graph_view_bind(view, self->browser);
  return view;
}

static void *make_tiles(LsWindow *self) {
  LsTilesView *view = g_object_new(LS_TYPE_TILES_VIEW, NULL);
  ls_tiles_view_bind(view, self->explorer);
  return view;
}

static void *make_code(LsWindow *self) {
  LsCodeView *view = g_object_new(LS_TYPE_CODE_VIEW, NULL);
  ls_code_view_bind(view, self->document);
  return view;
}

static void *make_match(LsWindow *self) {
  LsMatchView *view = g_object_new(LS_TYPE_MATCH_VIEW, NULL);
  ls_match_view_bind(view, self->document);
  return view;
}

static const struct {
  const char *name, *title, *icon;
  void *(*make)(LsWindow *self);
} views[] = {
    {"diff", "Diff", "ls-diff-symbolic", make_diff},
    {"graph", "Graph", "ls-graph-symbolic", make_graph},
    {"tiles", "Tiles", "ls-tiles-symbolic", make_tiles},
    {"code", "Code", "ls-code-symbolic", make_code},
    {"match", "Match", "ls-match-symbolic", make_match},
};

static void make_visible_view(LsWindow *self) {
  const char *name = adw_view_stack_get_visible_child_name(self->views);
  AdwBin *page = ADW_BIN(adw_view_stack_get_visible_child(self->views));
  for (gsize i = 0; name && i < G_N_ELEMENTS(views); i++)
    if (g_str_equal(views[i].name, name) && !adw_bin_get_child(page))
      adw_bin_set_child(page, views[i].make(self));
}

gboolean ls_window_show_view(LsWindow *self, const char *name) {
  const LsGraphKind *kind = ls_graph_kind_find(name);
  GtkWidget *page = adw_view_stack_get_child_by_name(self->views, kind ? "graph" : name);
  if (page)
    adw_view_stack_set_visible_child(self->views, page);
  if (kind)
    ls_graph_view_set_kind(LS_GRAPH_VIEW(adw_bin_get_child(ADW_BIN(page))), kind);
  return page != NULL;
}

void ls_window_init_views(LsWindow *self) {
  for (gsize i = 0; i < G_N_ELEMENTS(views); i++)
    adw_view_stack_add_titled_with_icon(self->views, adw_bin_new(), views[i].name, views[i].title,
                                        views[i].icon);
  make_visible_view(self);
  ls_watch(self->views, "notify::visible-child", make_visible_view, self);
}
