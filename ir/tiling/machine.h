/* The machines that tiles are solved for. */
#pragma once

#include "ir/core/list.h"
#include "ir/tiling/portable/cost.h"

#define LS_TILING_ERROR (ls_tiling_error_quark())
GQuark ls_tiling_error_quark(void);
typedef enum {
  LS_TILING_ERROR_MACHINE,     /* there is no such machine, or its file is wrong */
  LS_TILING_ERROR_UNSUPPORTED, /* the program has nothing that the model can describe */
} LsTilingError;

typedef struct {
  const char *name;
  gboolean is_host;    /* this computer, so times measured here are times on it */
  gboolean is_nominal; /* the rates are round figures that were never measured on it */
  LsHardware hardware;
} LsMachine;

/* "host", "ascend910b3", or the path of a JSON file. */
const LsMachine *ls_machine_open(LsArena *arena, const char *name, GError **error);

/* The names of the built-in machines, "host" first. */
LsStrings ls_machine_names(LsArena *arena);

/* @origin names the text in errors. */
const LsMachine *ls_machine_parse(LsArena *arena, const char *json, const char *origin,
                                  GError **error);
const char *ls_machine_to_json(LsArena *arena, const LsMachine *machine);

/* A member of LsHardware, and its value as both JSON and C spell it. */
typedef struct {
  const char *name, *value;
} LsHardwareFigure;
typedef LS_LIST(LsHardwareFigure) LsHardwareFigures;

LsHardwareFigures ls_hardware_figures(LsArena *arena, const LsHardware *hardware);
