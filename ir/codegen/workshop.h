/* A temporary folder in which generated C is built and run, with a function's arrays in one file
 * that a child gets as its standard input. */
#pragma once

#include "ir/codegen/native.h"

/* The page that follows each array in the file. */
#define LS_FENCE_BYTES ((gint64)1 << 16)

typedef struct {
  LsArena *arena;
  LsNativeOptions options;
  const LsArguments *arguments;
  LsIntegers starts, fences; /* for each argument: where it lies in the file, and the page after */
  gint64 file_size;
  char *folder;
  int file;
} LsWorkshop;

/* It is cleared away with @arena. */
LsWorkshop *ls_workshop_open(LsArena *arena, const LsArguments *arguments, LsNativeOptions options,
                             GError **error);

/* The C of @func. @call gets a call of it on the arrays at `char *file`. */
const char *ls_workshop_generate(LsArena *arena, const LsWorkshop *workshop, const LsFunc *func,
                                 const char **call, GError **error);

/* Compiles @source to the file @name. @flags may be "". */
gboolean ls_workshop_build(const LsWorkshop *workshop, const char *source, const char *name,
                           const char *flags, GError **error);

/* Writes the arrays to the file, and @spare_bytes of zeros after them. */
gboolean ls_workshop_send(LsWorkshop *workshop, gint64 spare_bytes, GError **error);
gboolean ls_workshop_read(const LsWorkshop *workshop, gint64 offset, void *data, gint64 bytes,
                          GError **error);

/* Reads back the arrays that are outputs. */
gboolean ls_workshop_receive(const LsWorkshop *workshop, GError **error);

/* @arguments are words between spaces. */
GSubprocess *ls_workshop_start(const LsWorkshop *workshop, const char *name, const char *arguments,
                               GError **error);
gboolean ls_workshop_wait(const LsWorkshop *workshop, GSubprocess *child, GError **error);

/* The file of arrays stays open, and a child that has started runs on. */
void ls_workshop_remove_folder(LsWorkshop *workshop);
