#include "render/diff/search.h"

#include <string.h>

const char *ls_text_find(const char *text, const char *wanted) {
  const char firsts[] = {g_ascii_tolower(*wanted), g_ascii_toupper(*wanted), '\0'};
  gsize length = strlen(wanted);
  while (length > 0 && (text = strpbrk(text, firsts)) &&
         g_ascii_strncasecmp(text, wanted, length) != 0)
    text++;
  return text;
}
