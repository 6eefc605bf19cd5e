#include "ir/tiling/machine.h"

#include "ir/core/source.h"
#include "ir/text/amounts.h"
#include "ir/tiling/host.h"

#include <cJSON.h>
#include <glib/gstdio.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#define FORMAT 1
#define MAX_FILE_BYTES (1 << 20)
#define LEAST_RATE 1e-6
#define MOST_RATE 1e9

G_DEFINE_QUARK(ls_tiling_error, ls_tiling_error)

typedef enum {
  FIELD_COUNT,
  FIELD_SWITCH,
  FIELD_REAL,
} FieldKind;

typedef struct {
  const char *name;
  gsize offset;
  FieldKind kind;
  double least, most;
  gboolean is_required;
  double fallback;
} Field;

#define MEMBER(name) #name, offsetof(LsHardware, name)
static const Field fields[] = {
    {MEMBER(cores), FIELD_COUNT, 1, 4096, .is_required = TRUE},
    {MEMBER(buffer_bytes), FIELD_COUNT, 1, 1e12, .is_required = TRUE},
    {MEMBER(near_bytes), FIELD_COUNT, 0, 1e12},
    {MEMBER(align_bytes), FIELD_COUNT, 1, 65536, .fallback = 1},
    {MEMBER(vector_bytes), FIELD_COUNT, 1, 65536, .fallback = 32},
    {MEMBER(double_buffer), FIELD_SWITCH},
    {MEMBER(vector_masks), FIELD_SWITCH},
    {MEMBER(load_bytes_per_cycle), FIELD_REAL, LEAST_RATE, MOST_RATE, .fallback = 16},
    {MEMBER(store_bytes_per_cycle), FIELD_REAL, LEAST_RATE, MOST_RATE, .fallback = 16},
    {MEMBER(memory_bytes_per_cycle), FIELD_REAL, LEAST_RATE, MOST_RATE, .fallback = MOST_RATE},
    {MEMBER(transfer_cycles), FIELD_REAL, 0, MOST_RATE, .fallback = 10},
    {MEMBER(run_cycles), FIELD_REAL, 0, MOST_RATE, .fallback = 1},
    {MEMBER(spill_cycles), FIELD_REAL, 0, MOST_RATE},
    {MEMBER(vector_cycles), FIELD_REAL, 0, MOST_RATE, .fallback = 1},
    {MEMBER(math_cycles), FIELD_REAL, 0, MOST_RATE, .fallback = 8},
    {MEMBER(reduce_cycles), FIELD_REAL, 0, MOST_RATE, .fallback = 1},
    {MEMBER(gather_cycles), FIELD_REAL, 0, MOST_RATE, .fallback = 1},
    {MEMBER(loop_cycles), FIELD_REAL, 0, MOST_RATE, .fallback = 1},
    {MEMBER(guard_cycles), FIELD_REAL, 0, MOST_RATE, .fallback = 1},
    {MEMBER(launch_cycles), FIELD_REAL, 0, MOST_RATE, .fallback = 100},
    {MEMBER(core_cycles), FIELD_REAL, 0, MOST_RATE, .fallback = 10},
};

/* The cores, the buffer and its alignment are the chip's. The rates are round guesses. */
static const LsMachine ascend910b3 = {
    .name = "ascend910b3",
    .is_nominal = TRUE,
    .hardware = {.cores = 40,
                 .buffer_bytes = 196608,
                 .align_bytes = 32,
                 .vector_bytes = 256,
                 .double_buffer = true,
                 .vector_masks = true,
                 .load_bytes_per_cycle = 64,
                 .store_bytes_per_cycle = 64,
                 .memory_bytes_per_cycle = 1000,
                 .transfer_cycles = 100,
                 .run_cycles = 4,
                 .vector_cycles = 1,
                 .math_cycles = 4,
                 .reduce_cycles = 2,
                 .gather_cycles = 0.1,
                 .loop_cycles = 10,
                 .launch_cycles = 500,
                 .core_cycles = 20},
};

static void set_field(LsHardware *hardware, const Field *field, double value) {
  if (field->kind == FIELD_COUNT)
    G_STRUCT_MEMBER(int64_t, hardware, field->offset) = (int64_t)value;
  else if (field->kind == FIELD_SWITCH)
    G_STRUCT_MEMBER(bool, hardware, field->offset) = value != 0;
  else
    G_STRUCT_MEMBER(double, hardware, field->offset) = value;
}

static const char *field_text(LsArena *arena, const LsHardware *hardware, const Field *field) {
  if (field->kind == FIELD_SWITCH)
    return G_STRUCT_MEMBER(bool, hardware, field->offset) ? "true" : "false";
  return ls_real_text(arena, field->kind == FIELD_COUNT
                                 ? (double)G_STRUCT_MEMBER(int64_t, hardware, field->offset)
                                 : G_STRUCT_MEMBER(double, hardware, field->offset));
}

LsHardwareFigures ls_hardware_figures(LsArena *arena, const LsHardware *hardware) {
  LsHardwareFigures figures = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    ls_list_push(arena, &figures,
                 (LsHardwareFigure){fields[i].name, field_text(arena, hardware, &fields[i])});
  return figures;
}

const char *ls_machine_to_json(LsArena *arena, const LsMachine *machine) {
  cJSON *name = cJSON_CreateString(machine->name);
  const char *quoted = ls_arena_adopt(arena, cJSON_PrintUnformatted(name), cJSON_free);
  cJSON_Delete(name);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "{\n  \"format\": %d,\n  \"name\": %s,\n  \"nominal\": %s", FORMAT, quoted,
                  machine->is_nominal ? "true" : "false");
  LsHardwareFigures figures = ls_hardware_figures(arena, &machine->hardware);
  LS_EACH (figure, figures)
    g_string_append_printf(text, ",\n  \"%s\": %s", figure.name, figure.value);
  return ls_format(arena, "%s\n}\n", text->str);
}

typedef struct {
  LsArena *arena;
  const char *origin;
  GError **error;
  LsMachine machine;
} Reader;

G_GNUC_PRINTF(2, 3)
static gboolean refuse(Reader *reader, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_set_error(reader->error, LS_TILING_ERROR, LS_TILING_ERROR_MACHINE, "%s: %s", reader->origin,
              ls_vformat(reader->arena, format, args));
  va_end(args);
  return FALSE;
}

static gboolean read_field(Reader *reader, const Field *field, const cJSON *item) {
  double value = cJSON_IsTrue(item);
  if (field->kind == FIELD_SWITCH) {
    if (!cJSON_IsBool(item))
      return refuse(reader, "`%s` must be true or false", field->name);
  } else {
    value = cJSON_GetNumberValue(item);
    gboolean is_in_range = value >= field->least && value <= field->most;
    if (!is_in_range || (field->kind == FIELD_COUNT && value != floor(value)))
      return refuse(reader, "`%s` must be a %s from %s to %s", field->name,
                    field->kind == FIELD_COUNT ? "whole number" : "number",
                    ls_real_text(reader->arena, field->least),
                    ls_real_text(reader->arena, field->most));
  }
  set_field(&reader->machine.hardware, field, value);
  return TRUE;
}

static gboolean read_member(Reader *reader, const cJSON *document, const cJSON *item) {
  const char *key = item->string;
  if (cJSON_GetObjectItemCaseSensitive(document, key) != item)
    return refuse(reader, "`%s` is given twice", key);
  if (g_str_equal(key, "format"))
    return TRUE;
  if (g_str_equal(key, "name")) {
    reader->machine.name = ls_strdup(reader->arena, cJSON_GetStringValue(item));
    return reader->machine.name || refuse(reader, "`name` must be a string");
  }
  if (g_str_equal(key, "nominal")) {
    reader->machine.is_nominal = cJSON_IsTrue(item);
    return cJSON_IsBool(item) || refuse(reader, "`nominal` must be true or false");
  }
  LsStrings names = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
    if (g_str_equal(key, fields[i].name))
      return read_field(reader, &fields[i], item);
    ls_list_push(reader->arena, &names, fields[i].name);
  }
  return refuse(reader, "a machine has no `%s`; its keys are format, name, nominal, %s", key,
                ls_strings_join(reader->arena, names, ", "));
}

static gboolean read_document(Reader *reader, const cJSON *document) {
  if (!cJSON_IsObject(document))
    return refuse(reader, "a machine is a JSON object, such as {\"cores\": 4, "
                          "\"buffer_bytes\": 65536}");
  const cJSON *format = cJSON_GetObjectItemCaseSensitive(document, "format");
  if (format && cJSON_GetNumberValue(format) != FORMAT)
    return refuse(reader, "this version of Loopscope reads only machines of `format` %d", FORMAT);
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    set_field(&reader->machine.hardware, &fields[i], fields[i].fallback);
  for (const cJSON *item = document->child; item; item = item->next)
    if (!read_member(reader, document, item))
      return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    if (fields[i].is_required && !cJSON_GetObjectItemCaseSensitive(document, fields[i].name))
      return refuse(reader, "`%s` is missing", fields[i].name);
  return TRUE;
}

const LsMachine *ls_machine_parse(LsArena *arena, const char *json, const char *origin,
                                  GError **error) {
  Reader reader = {arena, origin, error, {.name = ls_strdup(arena, origin), .is_nominal = TRUE}};
  if (!g_utf8_validate(json, -1, NULL)) {
    refuse(&reader, "it is not UTF-8 text");
    return NULL;
  }
  const char *end = json;
  cJSON *document = cJSON_ParseWithOpts(json, &end, TRUE);
  if (!document) {
    guint32 offset = MIN((gsize)(end - json), strlen(json));
    LsPosition at = ls_span_position(
        (LsSpan){ls_source_new(arena, origin, json, strlen(json)), offset, offset});
    reader.origin = ls_format(arena, "%s:%d:%d", origin, at.line, at.column);
    refuse(&reader, "this is not valid JSON");
    return NULL;
  }
  gboolean is_valid = read_document(&reader, document);
  cJSON_Delete(document);
  return is_valid ? ls_arena_copy(arena, &reader.machine, sizeof reader.machine) : NULL;
}

LsStrings ls_machine_names(LsArena *arena) {
  return ls_list_copy(arena, LS_LIST_OF(LsStrings, "host", ascend910b3.name));
}

const LsMachine *ls_machine_open(LsArena *arena, const char *name, GError **error) {
  if (g_str_equal(name, ascend910b3.name))
    return &ascend910b3;
  if (g_str_equal(name, "host")) {
    LsMachine host = ls_host_machine("/", ls_affinity_cores());
    return ls_arena_copy(arena, &host, sizeof host);
  }
  Reader reader = {arena, name, error};
  GStatBuf status;
  g_autofree char *text = NULL;
  gsize length;
  if (g_stat(name, &status) != 0)
    refuse(&reader, "there is no such machine; give %s or a JSON file",
           ls_strings_join(arena, ls_machine_names(arena), ", "));
  else if (!S_ISREG(status.st_mode) || status.st_size > MAX_FILE_BYTES)
    refuse(&reader, "a machine is a JSON file of at most 1 MiB");
  else if (!g_file_get_contents(name, &text, &length, error))
    return NULL;
  else if (strlen(text) != length)
    refuse(&reader, "it is not UTF-8 text");
  else
    return ls_machine_parse(arena, text, name, error);
  return NULL;
}
