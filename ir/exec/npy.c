/* A file is a magic string, a version, the length of the header, the header, which is a Python
 * dictionary, and the elements. */
#include "ir/exec/npy.h"

#include "ir/core/buffer.h"
#include "ir/core/write-file.h"

#include <string.h>

static const char magic[] = "\x93NUMPY";
enum {
  MAGIC_LENGTH = sizeof magic - 1,
  VERSION_END = MAGIC_LENGTH + 2,
};

static const struct {
  char letter;
  LsTypeKind kind;
  int fewest_bytes, most_bytes;
} kinds[] = {
    {'b', LS_TYPE_BOOL, 1, 1},
    {'i', LS_TYPE_INT, 1, 8},
    {'u', LS_TYPE_UINT, 1, 8},
    {'f', LS_TYPE_FLOAT, 2, 8},
};

typedef struct {
  LsType type;
  gboolean big_endian, fortran_order;
  LsIntegers shape;
} Header;

static G_GNUC_PRINTF(2, 3) gboolean refuse(GError **error, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_propagate_error(error, g_error_new_valist(LS_EXEC_ERROR, LS_EXEC_ERROR_FORMAT, format, args));
  va_end(args);
  return FALSE;
}

/* The group of @pattern in the value of @key, or NULL. */
static const char *header_field(LsArena *arena, const char *text, const char *key,
                                const char *pattern) {
  const char *entry = ls_format(arena, "['\"]%s['\"]\\s*:\\s*%s", key, pattern);
  g_autoptr(GRegex) regex = g_regex_new(entry, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(regex, text, 0, &match))
    return NULL;
  return ls_arena_adopt(arena, g_match_info_fetch(match, 1), g_free);
}

static gboolean parse_type(const char *descr, Header *header) {
  if (strlen(descr) != 3 || !strchr("<>|=", descr[0]) || !strchr("1248", descr[2]))
    return FALSE;
  header->big_endian = descr[0] == '>';
  int bytes = g_ascii_digit_value(descr[2]);
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
    if (kinds[i].letter != descr[1] || bytes < kinds[i].fewest_bytes || bytes > kinds[i].most_bytes)
      continue;
    header->type = kinds[i].kind == LS_TYPE_BOOL ? LS_BOOL : (LsType){kinds[i].kind, 8 * bytes, 1};
    return TRUE;
  }
  return FALSE;
}

static gboolean parse_shape(LsArena *arena, const char *text, LsIntegers *shape) {
  /* Python 2 wrote an L after each extent. */
  g_auto(GStrv) words = g_strsplit_set(text, ", L", -1);
  for (char **word = words; *word; word++) {
    gint64 extent;
    if (**word == '\0')
      continue;
    if (shape->len == LS_MAX_RANK ||
        !g_ascii_string_to_signed(*word, 10, 0, G_MAXINT64, &extent, NULL))
      return FALSE;
    ls_list_push(arena, shape, extent);
  }
  return TRUE;
}

static gboolean parse_header(LsArena *arena, const char *text, Header *header, GError **error) {
  const char *descr = header_field(arena, text, "descr", "['\"]?([ -&(-~]*?)['\"]");
  const char *order = header_field(arena, text, "fortran_order", "(True|False)");
  const char *shape = header_field(arena, text, "shape", "\\(([^)]*)\\)");
  if (!descr || !order || !shape || !parse_shape(arena, shape, &header->shape))
    return refuse(error, "its header does not give a valid `descr`, `fortran_order` and `shape`");
  if (descr[0] == '[')
    return refuse(error, "its elements are records; save each field as an array");
  if (!parse_type(descr, header))
    return refuse(error, "its elements (`%s`) are not plain booleans, integers or floats", descr);
  header->fortran_order = g_str_equal(order, "True");
  return TRUE;
}

/* Sets @start to where the elements begin. */
static gboolean read_header(LsArena *arena, const char *bytes, gsize length, Header *header,
                            gsize *start, GError **error) {
  if (length >= 2 && memcmp(bytes, "PK", 2) == 0)
    return refuse(error, "it is an archive, as numpy.savez writes; use numpy.save for each array");
  if (length < VERSION_END + 4 || memcmp(bytes, magic, MAGIC_LENGTH) != 0)
    return refuse(error, "it is not a .npy file, as numpy.save writes");
  int version = (guint8)bytes[MAGIC_LENGTH];
  if (version < 1 || version > 3)
    return refuse(error, "version %d of the .npy format is unknown", version);
  LsType length_type = {LS_TYPE_UINT, version == 1 ? 16 : 32, 1};
  gsize text_start = VERSION_END + ls_lane_bytes(length_type);
  *start = text_start + ls_value_load(length_type, bytes + VERSION_END).integer;
  if (*start > length)
    return refuse(error, "it ends inside its header");
  const char *text = ls_strndup(arena, bytes + text_start, *start - text_start);
  return parse_header(arena, text, header, error);
}

static LsIntegers reversed(LsArena *arena, LsIntegers list) {
  LsIntegers result = {0};
  LS_EACH (item, list)
    ls_list_insert(arena, &result, 0, item);
  return result;
}

LsArray *ls_npy_parse(LsArena *arena, const char *bytes, gsize length, GError **error) {
  Header header = {0};
  gsize start = 0;
  if (!read_header(arena, bytes, length, &header, &start, error))
    return NULL;
  gsize width = ls_lane_bytes(header.type);
  gsize count = ls_shape_count(header.shape);
  if (count > (length - start) / width) {
    refuse(error, "it is cut short: %" G_GSIZE_FORMAT " elements are too few for the shape (%s)",
           (length - start) / width, ls_integers_text(arena, header.shape));
    return NULL;
  }
  LsIntegers strides = {0};
  if (header.fortran_order)
    strides = reversed(arena, ls_shape_strides(arena, reversed(arena, header.shape)));
  LsArray *array = ls_array_new(arena, header.type, header.shape, strides, 0);
  if (!array) {
    g_set_error(error, LS_EXEC_ERROR, LS_EXEC_ERROR_TOO_LARGE, "it is too large to hold");
    return NULL;
  }
  gsize flip = header.big_endian ? width - 1 : 0;
  for (gsize i = 0; i < count * width; i++)
    ((char *)array->data)[i] = bytes[start + (i ^ flip)];
  return array;
}

LsArray *ls_npy_read(LsArena *arena, const char *path, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  LsArray *array = NULL;
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
    refuse(error, "it is not a regular file");
  } else {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
      return NULL;
    const char *bytes = g_mapped_file_get_contents(file);
    array = ls_npy_parse(arena, bytes, g_mapped_file_get_length(file), error);
  }
  if (!array)
    g_prefix_error(error, "cannot read %s: ", name);
  return array;
}

LsType ls_npy_type(LsType type) {
  if (ls_type_is_float(type))
    return type.kind == LS_TYPE_FLOAT ? type : LS_FLOAT32;
  return ls_type_is_integer(type) ? (LsType){type.kind, MAX(type.bits, 8), 1} : type;
}

static char kind_letter(LsType type) {
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (kinds[i].kind == type.kind)
      return kinds[i].letter;
  return 'u';
}

GBytes *ls_npy_format(const LsArray *array) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsType type = ls_npy_type(array->type);
  int width = ls_lane_bytes(type);
  const char *text =
      ls_format(arena, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%s%s), }",
                width == 1 ? '|' : '<', kind_letter(type), width,
                ls_integers_text(arena, array->shape), array->shape.len == 1 ? "," : "");

  /* Spaces and a line break pad the header, so that the elements are aligned. */
  int text_start = VERSION_END + 2;
  int start = (text_start + (int)strlen(text) + 64) / 64 * 64;
  int text_length = start - text_start;
  gint64 count = ls_shape_count(array->shape);
  gsize length = start + count * width;
  char *bytes = g_malloc(length + 1);
  g_snprintf(bytes, start + 1, "%s%c%c%c%c%-*s\n", magic, 1, 0, text_length % 256,
             text_length / 256, text_length - 1, text);
  for (gint64 i = 0; i < count; i++) {
    LsValue value = ls_value_cast(type, array->type, ls_array_get(array, i));
    ls_value_store(type, bytes + start + i * width, value);
  }
  return g_bytes_new_take(bytes, length);
}

gboolean ls_npy_write(const LsArray *array, const char *path, GError **error) {
  g_autoptr(GBytes) bytes = ls_npy_format(array);
  return ls_write_bytes(path, bytes, error);
}
