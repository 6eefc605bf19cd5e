#include "app/gui/author/commands.h"

#include "ir/load/author/moves.h"
#include "render/graph/graph.h"

static void add(LsArena *arena, LsCommands *commands, LsCommand command) {
  if (command.target)
    ls_arena_adopt(arena, g_variant_ref_sink(command.target), (GDestroyNotify)g_variant_unref);
  ls_list_push(arena, commands, command);
}

static const char *attribute_of(LsArena *arena, GMenuModel *menu, int item, const char *name) {
  g_autofree char *text = NULL;
  g_menu_model_get_item_attribute(menu, item, name, "s", &text);
  return ls_strdup(arena, text);
}

static const char *without_mnemonic(LsArena *arena, const char *label) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (; *label; label++)
    if (*label != '_' || *++label)
      g_string_append_c(text, *label);
    else
      break;
  return ls_strdup(arena, text->str);
}

void ls_commands_add_menu(LsArena *arena, LsCommands *commands, GMenuModel *menu,
                          const char *category) {
  for (int i = 0; i < g_menu_model_get_n_items(menu); i++) {
    const char *label = attribute_of(arena, menu, i, G_MENU_ATTRIBUTE_LABEL);
    const char *title = label ? without_mnemonic(arena, label) : NULL;
    g_autoptr(GMenuLinkIter) links = g_menu_model_iterate_item_links(menu, i);
    for (GMenuModel *inner; g_menu_link_iter_get_next(links, NULL, &inner); g_object_unref(inner))
      ls_commands_add_menu(arena, commands, inner, title ? title : category);
    const char *action = attribute_of(arena, menu, i, G_MENU_ATTRIBUTE_ACTION);
    g_autoptr(GVariant) target =
        g_menu_model_get_item_attribute_value(menu, i, G_MENU_ATTRIBUTE_TARGET, NULL);
    if (title && action)
      add(arena, commands,
          (LsCommand){category, title, NULL, action, target,
                      attribute_of(arena, menu, i, "accel")});
  }
}

void ls_commands_add_views(LsArena *arena, LsCommands *commands, AdwViewStack *views) {
  g_autoptr(GtkSelectionModel) pages = adw_view_stack_get_pages(views);
  for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(pages)); i++) {
    g_autoptr(AdwViewStackPage) page = g_list_model_get_item(G_LIST_MODEL(pages), i);
    if (adw_view_stack_page_get_visible(page))
      add(arena, commands,
          (LsCommand){"View", ls_strdup(arena, adw_view_stack_page_get_title(page)), NULL,
                      "win.view", g_variant_new_string(adw_view_stack_page_get_name(page))});
  }
}

void ls_commands_add_moves(LsArena *arena, LsCommands *commands, LsDocument *document) {
  int step = ls_document_get_step(document);
  if (step < 0 || !ls_script_is_editable(ls_document_get_script(document)))
    return;
  LsSelectables selected = ls_document_get_selected(document);
  gboolean is_loop = selected.len > 0 && selected.items[0].kind == LS_SELECTABLE_LOOP;
  LsMoveKinds kinds = ls_move_kinds(arena, ls_document_get_timeline(document), step);
  LS_EACH (kind, kinds)
    if (selected.len == 0 || (is_loop ? kind.on_loops : kind.on_blocks))
      add(arena, commands,
          (LsCommand){"Primitive",
                      selected.len > 0
                          ? ls_format(arena, "%s `%s`", kind.name, selected.items[0].name)
                          : kind.name,
                      kind.summary, "win.move", g_variant_new_string(kind.name)});
}

void ls_commands_add_places(LsArena *arena, LsCommands *commands, LsDocument *document) {
  const LsTimeline *timeline = ls_document_get_timeline(document);
  int current = ls_document_get_step(document), count;
  if (current < 0)
    return;
  const LsGraphKind *kinds = ls_graph_kinds(&count);
  for (int i = 0; i < count; i++)
    if (ls_graph_shown_step(timeline, current, &kinds[i]) >= 0)
      add(arena, commands,
          (LsCommand){"Graph", kinds[i].title, NULL, "win.view",
                      g_variant_new_string(kinds[i].name)});
  LS_EACH (step, timeline->steps)
    add(arena, commands,
        (LsCommand){"Step", ls_format(arena, "%d  %s", step->index, step->title), NULL, "win.step",
                    g_variant_new_int32(step->index)});
  LsSelectables nodes = ls_selectables_of_step(arena, timeline, current);
  LS_EACH (node, nodes)
    if (node.kind != LS_SELECTABLE_STORE)
      add(arena, commands,
          (LsCommand){"Select", ls_selectable_name(arena, &node),
                      node.leads_to ? ls_format(arena, "around %s", node.leads_to) : NULL,
                      "win.select", g_variant_new_uint32(node.id)});
}

enum {
  IS_TITLE,
  STARTS_TITLE,
  IN_TITLE,
  ELSEWHERE,
  ABSENT,
};

/* That of the word which is found least well. */
static int rank(const LsCommand *command, char **words) {
  g_autofree char *title = g_utf8_casefold(command->title, -1);
  g_autofree char *both = g_strconcat(command->category, " ", command->detail, NULL);
  g_autofree char *rest = g_utf8_casefold(both, -1);
  int worst = IS_TITLE;
  for (char **word = words; *word; word++) {
    const char *found = strstr(title, *word);
    gboolean is_whole = found && strchr(" `…", found[strlen(*word)]);
    int place = found == title        ? (is_whole ? IS_TITLE : STARTS_TITLE)
                : found               ? IN_TITLE
                : strstr(rest, *word) ? ELSEWHERE
                                      : ABSENT;
    worst = **word ? MAX(worst, place) : worst;
  }
  return worst;
}

LsCommands ls_commands_search(LsArena *arena, LsCommands commands, const char *query) {
  g_autofree char *folded = g_utf8_casefold(query, -1);
  g_auto(GStrv) words = g_strsplit(folded, " ", -1);
  LsCommands ranks[ABSENT + 1] = {0}, found = {0};
  LS_EACH (command, commands) {
    LsCommands *peers = &ranks[rank(&command, words)];
    ls_list_push(arena, peers, command);
  }
  for (int i = 0; i < ABSENT; i++)
    ls_list_extend(arena, &found, ranks[i]);
  return found;
}
