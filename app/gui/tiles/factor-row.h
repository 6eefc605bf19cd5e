/* One tile size: a slider with the divisors of its extent marked, and a field for any other value.
 *
 * Signals:
 *   changed   by the user */
#pragma once

#include "ir/tiling/problem.h"

#include <adwaita.h>

#define LS_TYPE_FACTOR_ROW (ls_factor_row_get_type())
G_DECLARE_FINAL_TYPE(LsFactorRow, ls_factor_row, LS, FACTOR_ROW, AdwBin)

/* @given is the value in the input, which is always among the slider's stops. */
LsFactorRow *ls_factor_row_new(const char *name, gint64 extent, gint64 given);

LsFactorRow *ls_factor_row_new_for_cores(gint64 count);

/* A symbolic size, which has a field and no slider. */
LsFactorRow *ls_factor_row_new_for_size(LsSize size);

const char *ls_factor_row_get_name(LsFactorRow *self);
gint64 ls_factor_row_get_value(LsFactorRow *self);
void ls_factor_row_set_value(LsFactorRow *self, gint64 value);
void ls_factor_row_focus(LsFactorRow *self);
