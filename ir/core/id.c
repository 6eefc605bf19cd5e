#include "ir/core/id.h"

LsId ls_id_new(void) {
  static gint last;
  return (LsId)g_atomic_int_add(&last, 1) + 1;
}

gboolean ls_ids_contain(LsIds ids, LsId id) {
  LS_EACH (member, ids)
    if (member == id)
      return TRUE;
  return FALSE;
}
