#include "ir/core/annotation.h"

const LsExpr *ls_annotations_get(LsAnnotations annotations, const char *key) {
  LS_EACH (annotation, annotations)
    if (g_str_equal(annotation.key, key))
      return annotation.value;
  return NULL;
}

LsAnnotations ls_annotations_with(LsArena *arena, LsAnnotations annotations, const char *key,
                                  const LsExpr *value) {
  LsAnnotations result = {0};
  LS_EACH (annotation, annotations)
    if (!g_str_equal(annotation.key, key))
      ls_list_push(arena, &result, annotation);
  if (value)
    ls_list_push(arena, &result, (LsAnnotation){key, value});
  return result;
}
