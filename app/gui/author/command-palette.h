/* A list of everything that the window can do, searched by typing. */
#pragma once

#include "app/gui/author/commands.h"

#define LS_TYPE_COMMAND_PALETTE (ls_command_palette_get_type())
G_DECLARE_FINAL_TYPE(LsCommandPalette, ls_command_palette, LS, COMMAND_PALETTE, GtkPopover)

/* @gather is called with @owner each time that the palette opens. */
typedef LsCommands (*LsCommandSource)(void *owner, LsArena *arena);
void ls_command_palette_bind(LsCommandPalette *self, LsCommandSource gather, void *owner);
