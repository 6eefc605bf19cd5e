#include "ir/load/decode.h"

#include "ir/load/load.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  READ_BYTES = 1 << 16,
  SNIFFED_BYTES = 4096,
};

static const gsize max_bytes = (gsize)LS_MAX_INPUT_MEGABYTES << 20;

static void set_too_large(GError **error, const char *name) {
  g_set_error(error, LS_LOAD_ERROR, LS_LOAD_ERROR_TOO_LARGE,
              "%s: the file is larger than the limit of %d MB", name, LS_MAX_INPUT_MEGABYTES);
}

static void set_unreadable(GError **error, const char *path, int number) {
  g_set_error(error, LS_LOAD_ERROR, LS_LOAD_ERROR_UNREADABLE, "%s: %s", path, g_strerror(number));
}

/* A regular file is read straight into its place, and as long as it was when it was opened. */
static char *read_descriptor(LsArena *arena, int fd, const char *path, GCancellable *cancellable,
                             gsize *length, GError **error) {
  struct stat status;
  gsize expected = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
  if (expected > max_bytes) {
    set_too_large(error, path);
    return NULL;
  }
  char *place = expected ? ls_arena_alloc(arena, expected + 1) : NULL;
  g_autoptr(GString) stream = g_string_new(NULL);
  for (*length = 0; *length <= max_bytes;) {
    if (!place)
      g_string_set_size(stream, *length + READ_BYTES);
    gssize count = place ? read(fd, place + *length, expected - *length)
                         : read(fd, stream->str + *length, READ_BYTES);
    int number = g_cancellable_is_cancelled(cancellable) ? ECANCELED : count < 0 ? errno : 0;
    if (number != 0 && number != EINTR) {
      set_unreadable(error, path, number);
      return NULL;
    }
    if (count == 0)
      return place ? place : (char *)ls_strndup(arena, stream->str, *length);
    *length += MAX(count, 0);
  }
  set_too_large(error, path);
  return NULL;
}

/* The bytes, with a NUL after them. */
static char *read_bytes(LsArena *arena, const char *path, GCancellable *cancellable, gsize *length,
                        GError **error) {
  if (g_str_equal(path, "-"))
    return read_descriptor(arena, STDIN_FILENO, path, cancellable, length, error);
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) {
    set_unreadable(error, path, errno);
    return NULL;
  }
  char *bytes = read_descriptor(arena, fd, path, cancellable, length, error);
  close(fd);
  return bytes;
}

/* Code in UTF-16 is mostly ASCII, so every other byte is zero. NULL if this is not UTF-16. */
static const char *guess_utf16(const guchar *bytes, gsize length) {
  if (length >= 2 && bytes[0] + bytes[1] == 0xFF + 0xFE)
    return bytes[0] == 0xFF ? "UTF-16LE" : "UTF-16BE";
  gsize zeros[2] = {0};
  gsize sniffed = MIN(length, SNIFFED_BYTES);
  for (gsize i = 0; i < sniffed; i++)
    zeros[i % 2] += bytes[i] == 0;
  if (MAX(zeros[0], zeros[1]) * 3 <= sniffed || MIN(zeros[0], zeros[1]) * 20 > sniffed)
    return NULL;
  return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

/* The first byte that shows the input to be no text, or NULL. */
static const char *find_binary(const char *text, gsize length) {
  const char *first = NULL;
  gsize n_controls = 0;
  gsize sniffed = MIN(length, SNIFFED_BYTES);
  for (const char *at = text; at < text + sniffed; at++)
    if (g_ascii_iscntrl(*at) && !g_ascii_isspace(*at) && *at != '\033' && n_controls++ == 0)
      first = at;
  return n_controls * 32 > sniffed ? first : memchr(text, '\0', length);
}

/* Keeps what is valid UTF-8, and reads each other byte as Latin-1. */
static GString *mend_utf8(const char *text, gsize length) {
  GString *mended = g_string_sized_new(length);
  for (const char *end = text + length, *bad; text < end; text = bad + 1) {
    g_utf8_validate_len(text, end - text, &bad);
    g_string_append_len(mended, text, bad - text);
    if (bad == end)
      break;
    g_string_append_unichar(mended, (guchar)*bad);
  }
  return mended;
}

/* What a terminal was told to colour, as `show()` does, is read without the escapes. */
static void drop_colours(GString *text) {
  char *kept = text->str;
  for (const char *at = text->str; *at;) {
    const char *end =
        at[0] == '\033' && at[1] == '[' ? at + 2 + strspn(at + 2, "0123456789;?") : NULL;
    if (end && g_ascii_isalpha(*end))
      at = end + 1;
    else
      *kept++ = *at++;
  }
  g_string_truncate(text, kept - text->str);
}

/* Dumps are nearly all ASCII, which can be passed over a word at a time. */
static gboolean is_utf8(const char *text, gsize length) {
  guint64 words[4];
  for (; length >= sizeof words; text += sizeof words, length -= sizeof words) {
    memcpy(words, text, sizeof words);
    if ((words[0] | words[1] | words[2] | words[3]) & G_GUINT64_CONSTANT(0x8080808080808080))
      break;
  }
  return g_utf8_validate_len(text, length, NULL);
}

static gboolean is_blank(const char *text, gsize length) {
  for (gsize i = 0; i < length; i++)
    if (!g_ascii_isspace(text[i]))
      return FALSE;
  return TRUE;
}

static gboolean has_too_many_lines(const char *text, gsize length, char line_end) {
  if (length <= LS_MAX_INPUT_LINES)
    return FALSE;
  const char *at = text, *end = text + length;
  for (int i = 0; at && i < LS_MAX_INPUT_LINES; i++) {
    at = memchr(at, line_end, end - at);
    at = at ? at + 1 : NULL;
  }
  return at && at < end;
}

/* @bytes are not copied if they are @in_arena and need no mending. */
static const LsSource *decode(LsArena *arena, const char *name, const char *bytes, gsize length,
                              gboolean in_arena, GError **error) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  if (length > max_bytes) {
    set_too_large(error, name);
    return NULL;
  }
  const char *encoding = guess_utf16((const guchar *)bytes, length);
  gsize converted_length;
  g_autofree char *converted =
      encoding ? g_convert(bytes, length, "UTF-8", encoding, NULL, &converted_length, NULL) : NULL;
  const char *text = converted ? converted : bytes;
  length = converted ? converted_length : length;
  if (length >= strlen(byte_order_mark) &&
      memcmp(text, byte_order_mark, strlen(byte_order_mark)) == 0) {
    text += strlen(byte_order_mark);
    length -= strlen(byte_order_mark);
  }
  if (is_blank(text, length)) {
    g_set_error(error, LS_LOAD_ERROR, LS_LOAD_ERROR_EMPTY, "%s: the file is empty", name);
    return NULL;
  }
  const char *binary = find_binary(text, length);
  if (binary) {
    g_set_error(error, LS_LOAD_ERROR, LS_LOAD_ERROR_BINARY,
                "%s: the file is binary, not text: byte %td is 0x%02X", name, binary - text,
                (guchar)*binary);
    return NULL;
  }
  gboolean has_old_line_ends = !memchr(text, '\n', length) && memchr(text, '\r', length);
  if (has_too_many_lines(text, length, has_old_line_ends ? '\r' : '\n')) {
    g_set_error(error, LS_LOAD_ERROR, LS_LOAD_ERROR_TOO_LARGE,
                "%s: the file is longer than the limit of %d lines", name, LS_MAX_INPUT_LINES);
    return NULL;
  }
  if (!has_old_line_ends && !memchr(text, '\033', length) && is_utf8(text, length))
    return (in_arena && !converted ? ls_source_around : ls_source_new)(arena, name, text, length);
  g_autoptr(GString) mended = mend_utf8(text, length);
  drop_colours(mended);
  if (has_old_line_ends)
    g_strdelimit(mended->str, "\r", '\n');
  return ls_source_new(arena, name, mended->str, mended->len);
}

const LsSource *ls_decode(LsArena *arena, const char *name, const char *bytes, gsize length,
                          GError **error) {
  return decode(arena, name, bytes, length, FALSE, error);
}

const LsSource *ls_read_source(LsArena *arena, const char *path, GCancellable *cancellable,
                               GError **error) {
  gsize length;
  const char *bytes = read_bytes(arena, path, cancellable, &length, error);
  return bytes ? decode(arena, path, bytes, length, TRUE, error) : NULL;
}
