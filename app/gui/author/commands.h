/* The entries of the command palette. Most are read from the window's menus and its stack of views,
 * so an action that is put in a menu is in the palette too. */
#pragma once

#include "app/gui/document/document.h"

#include <adwaita.h>

typedef struct {
  const char *category, *title;
  const char *detail; /* or NULL */
  const char *action;
  GVariant *target;        /* or NULL; the arena holds it */
  const char *accelerator; /* one that the application does not know of, or NULL */
} LsCommand;
typedef LS_LIST(LsCommand) LsCommands;

/* A labelled section or a submenu gives its items their category. */
void ls_commands_add_menu(LsArena *arena, LsCommands *commands, GMenuModel *menu,
                          const char *category);
void ls_commands_add_views(LsArena *arena, LsCommands *commands, AdwViewStack *views);

/* The primitives for the selection. */
void ls_commands_add_moves(LsArena *arena, LsCommands *commands, LsDocument *document);

/* Each step, and each loop, block and buffer of the current one. */
void ls_commands_add_places(LsArena *arena, LsCommands *commands, LsDocument *document);

/* Those that have every word of @query, the closest first. */
LsCommands ls_commands_search(LsArena *arena, LsCommands commands, const char *query);
