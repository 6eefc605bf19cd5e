/* Scripts made from a fixture by changing a few of its words. */
#pragma once

#include "tests/support/support.h"

enum {
  MAX_CHANGES = 4
};

/* Every `from` becomes `to`, and there must be one. Lists end at the first that is empty. */
typedef struct {
  const char *from, *to;
} Change;

/* The caller frees these texts. @fixture is a file under fixtures/tensorize/. */
char *changed_text(const char *original, const Change changes[MAX_CHANGES]);
char *variant_text(const char *fixture, const Change changes[MAX_CHANGES]);

LsTimeline *load_text(const char *text);

/* Fails unless @text loads without errors, and every step of it keeps the values. */
void assert_verifies(const char *text);

#define assert_contains(text, part)                                                                \
  g_assert_cmpstr(strstr((text), (part)) ? (part) : (text), ==, (part))
