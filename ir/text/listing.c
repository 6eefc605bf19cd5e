#include "ir/text/listing.h"

#include <string.h>

const LsPlace *ls_listing_find(const LsListing *listing, LsId node) {
  for (int i = 0; i < listing->places.len; i++)
    if (listing->places.items[i].node == node)
      return &listing->places.items[i];
  return NULL;
}

/* Bytes beyond ASCII count as letters, so that no token ends inside a character. */
static gboolean is_word_byte(char c) {
  return ls_is_name_character(c) || (guchar)c >= 0x80;
}

static LsTokens split_words(LsArena *arena, const char *text) {
  LsTokens tokens = {0};
  for (int at = 0; text[at];) {
    LsToken token = {.kind = LS_TOKEN_PUNCTUATION, .start = at};
    if (is_word_byte(text[at])) {
      token.kind = g_ascii_isdigit(text[at]) ? LS_TOKEN_NUMBER : LS_TOKEN_WORD;
      while (is_word_byte(text[at]))
        at++;
    } else if (g_ascii_isspace(text[at++])) {
      continue;
    }
    token.end = at;
    ls_list_push(arena, &tokens, token);
  }
  return tokens;
}

const LsListing *ls_listing_of_text(LsArena *arena, const char *text) {
  LsListing *listing = ls_new(arena, LsListing);
  while (*text) {
    gsize length = strcspn(text, "\n");
    gboolean has_return = length > 0 && text[length - 1] == '\r';
    LsLine line = {.kind = LS_LINE_TEXT, .text = ls_strndup(arena, text, length - has_return)};
    line.tokens = split_words(arena, line.text);
    ls_list_push(arena, &listing->lines, line);
    text += length + (text[length] == '\n');
  }
  return listing;
}
