#include "ir/core/code.h"

static const LsCode codes[] = {
#include "ir/core/codes/attach.inc"
#include "ir/core/codes/codegen.inc"
#include "ir/core/codes/compile.inc"
#include "ir/core/codes/flags.inc"
#include "ir/core/codes/input.inc"
#include "ir/core/codes/layout.inc"
#include "ir/core/codes/open.inc"
#include "ir/core/codes/schedule.inc"
#include "ir/core/codes/stage.inc"
#include "ir/core/codes/tensorize.inc"
#include "ir/core/codes/verify.inc"
#include "ir/core/codes/workspace.inc"
};

const LsCode *ls_codes(int *count) {
  *count = G_N_ELEMENTS(codes);
  return codes;
}

const LsCode *ls_code_find(const char *name) {
  for (gsize i = 0; i < G_N_ELEMENTS(codes); i++)
    if (g_str_equal(codes[i].name, name))
      return &codes[i];
  return NULL;
}
