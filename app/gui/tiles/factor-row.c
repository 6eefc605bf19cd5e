#include "app/gui/tiles/factor-row.h"

#include "app/gui/support.h"

enum {
  MAX_EVERY_VALUE = 64, /* a longer extent gets its divisors and round numbers as stops */
  MAX_TRIAL_DIVISOR = 1 << 16,
  MAX_MARKS = 64,
};

/* Marks are numbered where they are this far apart for each digit, as a share of the slider. */
#define ROOM_PER_DIGIT 0.052

struct _LsFactorRow {
  AdwBin parent_instance;
  GtkLabel *name, *note;
  GtkScale *scale;
  GtkEditable *field;

  gint64 extent, value;
  GArray *stops;    /* of gint64, rising; the slider's value is a position in it */
  gboolean is_tile; /* so its divisors and its tail are of interest */
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(LsFactorRow, ls_factor_row, ADW_TYPE_BIN)

static gint64 stop_at(LsFactorRow *self, int position) {
  return g_array_index(self->stops, gint64, position);
}

/* Of the first stop that is not below @value. */
static int position_of(LsFactorRow *self, gint64 value) {
  guint position = 0;
  while (position < self->stops->len && stop_at(self, position) < value)
    position++;
  return position;
}

static void add_stop(LsFactorRow *self, gint64 value) {
  guint position = position_of(self, value);
  if (position == self->stops->len || stop_at(self, position) != value)
    g_array_insert_val(self->stops, position, value);
}

static void choose_stops(LsFactorRow *self, gint64 given) {
  gint64 step = 1;
  for (gint64 value = 1; value <= self->extent; value += step) {
    add_stop(self, value);
    if (self->extent > MAX_EVERY_VALUE && value == 8 * step)
      step *= 2;
  }
  for (gint64 value = 1; value <= MAX_TRIAL_DIVISOR && value * value <= self->extent; value++) {
    if (self->extent % value == 0) {
      add_stop(self, value);
      add_stop(self, self->extent / value);
    }
  }
  add_stop(self, given);
}

static gboolean divides(LsFactorRow *self, int position) {
  return self->extent % stop_at(self, position) == 0;
}

/* From the top, so that the extent itself always gets its number. */
static void mark_divisors(LsFactorRow *self) {
  int last = self->stops->len - 1, n_marks = 0;
  double free_from = G_MAXDOUBLE;
  for (int i = last; i >= 0 && n_marks < MAX_MARKS; i--) {
    if (!divides(self, i))
      continue;
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, stop_at(self, i));
    double place = (double)i / MAX(last, 1), width = ROOM_PER_DIGIT * (strlen(number) + 0.4);
    gboolean has_room = place + width / 2 <= free_from;
    gtk_scale_add_mark(self->scale, i, GTK_POS_BOTTOM, has_room ? number : NULL);
    if (has_room)
      free_from = MIN(place, 1 - width / 4) - width / 2;
    n_marks++;
  }
}

static void show_value(LsFactorRow *self) {
  g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, self->value);
  gtk_editable_set_text(self->field, number);
  if (self->stops->len == 0)
    return;
  gint64 tail = self->is_tile ? self->extent % self->value : 0;
  g_autofree char *note = g_strdup_printf("%s %" G_GINT64_FORMAT,
                                          tail            ? "tail of"
                                          : self->is_tile ? "divides"
                                                          : "of",
                                          tail ? tail : self->extent);
  gtk_label_set_text(self->note, note);
  ls_widget_set_class(self->note, "warning", tail != 0);
  ls_widget_set_class(self->note, "secondary", tail == 0);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->scale), GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT,
                                 number, -1);
  self->updating = TRUE;
  gtk_range_set_value(GTK_RANGE(self->scale), position_of(self, self->value));
  self->updating = FALSE;
}

void ls_factor_row_set_value(LsFactorRow *self, gint64 value) {
  if (value == self->value)
    return;
  self->value = value;
  show_value(self);
}

static void change_to(LsFactorRow *self, gint64 value) {
  gboolean differs = value != self->value;
  self->value = value;
  show_value(self);
  if (differs)
    g_signal_emit_by_name(self, "changed");
}

static void on_slid(LsFactorRow *self) {
  if (!self->updating)
    change_to(self, stop_at(self, (int)(gtk_range_get_value(GTK_RANGE(self->scale)) + 0.5)));
}

/* Page Up and Page Down go from divisor to divisor. */
static gboolean on_change_value(LsFactorRow *self, GtkScrollType scroll, double wanted) {
  if (scroll != GTK_SCROLL_PAGE_FORWARD && scroll != GTK_SCROLL_PAGE_BACKWARD &&
      scroll != GTK_SCROLL_PAGE_LEFT && scroll != GTK_SCROLL_PAGE_RIGHT &&
      scroll != GTK_SCROLL_PAGE_UP && scroll != GTK_SCROLL_PAGE_DOWN)
    return GDK_EVENT_PROPAGATE;
  int now = position_of(self, self->value), direction = wanted > now ? 1 : -1;
  for (int i = now + direction; i >= 0 && i < (int)self->stops->len; i += direction) {
    if (divides(self, i)) {
      change_to(self, stop_at(self, i));
      break;
    }
  }
  return GDK_EVENT_STOP;
}

/* What is no number is put back; one that is out of range means the nearest. */
static void on_typed(LsFactorRow *self) {
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->field)));
  gint64 value = self->value;
  if (g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &value, NULL))
    value = CLAMP(value, 1, self->extent);
  else
    gtk_widget_error_bell(GTK_WIDGET(self));
  change_to(self, value);
}

static LsFactorRow *new_row(const char *name, const char *purpose, gint64 extent, gint64 value) {
  LsFactorRow *self = g_object_new(LS_TYPE_FACTOR_ROW, NULL);
  self->extent = extent;
  self->value = value;
  gtk_label_set_text(self->name, name);
  g_autofree char *label = g_strdup_printf("%s %s", purpose, name);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->name), label);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->scale), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                 -1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->field), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                 -1);
  return self;
}

static void set_up_slider(LsFactorRow *self) {
  choose_stops(self, self->value);
  self->updating = TRUE;
  gtk_range_set_range(GTK_RANGE(self->scale), 0, self->stops->len - 1);
  show_value(self);
}

LsFactorRow *ls_factor_row_new(const char *name, gint64 extent, gint64 given) {
  LsFactorRow *self = new_row(name, "Length of", extent, given);
  self->is_tile = TRUE;
  set_up_slider(self);
  mark_divisors(self);
  return self;
}

LsFactorRow *ls_factor_row_new_for_cores(gint64 count) {
  LsFactorRow *self = new_row("cores", "Number of", count, 1);
  set_up_slider(self);
  return self;
}

LsFactorRow *ls_factor_row_new_for_size(LsSize size) {
  LsFactorRow *self = new_row(size.name, "Value of", G_MAXINT32, size.value);
  gtk_widget_hide(GTK_WIDGET(self->scale));
  gtk_label_set_text(self->note, "symbolic, and taken to be");
  gtk_widget_set_hexpand(GTK_WIDGET(self->note), TRUE);
  gtk_editable_set_width_chars(self->field, 7);
  show_value(self);
  return self;
}

const char *ls_factor_row_get_name(LsFactorRow *self) {
  return gtk_label_get_text(self->name);
}

gint64 ls_factor_row_get_value(LsFactorRow *self) {
  return self->value;
}

void ls_factor_row_focus(LsFactorRow *self) {
  gtk_widget_child_focus(GTK_WIDGET(self), GTK_DIR_TAB_FORWARD);
}

static void ls_factor_row_finalize(GObject *object) {
  g_array_unref(LS_FACTOR_ROW(object)->stops);
  G_OBJECT_CLASS(ls_factor_row_parent_class)->finalize(object);
}

static void ls_factor_row_class_init(LsFactorRowClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ls_factor_row_finalize;
  ls_add_signal(LS_TYPE_FACTOR_ROW, "changed");
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("tiles/factor-row.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsFactorRow, name);
  gtk_widget_class_bind_template_child(widget_class, LsFactorRow, note);
  gtk_widget_class_bind_template_child(widget_class, LsFactorRow, scale);
  gtk_widget_class_bind_template_child(widget_class, LsFactorRow, field);
  gtk_widget_class_bind_template_callback(widget_class, on_slid);
  gtk_widget_class_bind_template_callback(widget_class, on_change_value);
  gtk_widget_class_bind_template_callback(widget_class, on_typed);
}

static void ls_factor_row_init(LsFactorRow *self) {
  self->stops = g_array_new(FALSE, FALSE, sizeof(gint64));
  gtk_widget_init_template(GTK_WIDGET(self));
}
