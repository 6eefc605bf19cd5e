#include "ir/core/id.h"

LsId ls_id_new(void) {
  static gint last;
  return (LsId)g_atomic_int_add(&last, 1) + 1;
}
