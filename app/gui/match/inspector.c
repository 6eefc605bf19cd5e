#include "app/gui/match/inspector.h"

#include "app/gui/support.h"
#include "render/tensorize/sheet.h"

enum {
  PIXELS_PER_COLUMN = 6
};

typedef struct {
  LsInspector *owner;
  GtkLabel *label;
  LsSheetCell cell;
  LsStanding standing;
  gboolean is_ours;
} Cell;

struct _LsInspector {
  AdwBin parent_instance;
  GtkFlowBox *checklist;
  GtkBox *causes, *table;

  LsArena *arena; /* holds all below */
  const LsSheet *sheet;
  LS_LIST(Cell *) cells;
  LsNamePair lit;
};

G_DEFINE_FINAL_TYPE(LsInspector, ls_inspector, ADW_TYPE_BIN)

static const char *class_of(LsStanding standing) {
  static const char *const classes[] = {"success", "warning", "error"};
  return classes[standing];
}

static void add_attribute(PangoAttrList *list, PangoAttribute *attribute, int start, int end) {
  attribute->start_index = start;
  attribute->end_index = end;
  pango_attr_list_change(list, attribute);
}

static void highlight(PangoAttrList *list, guint32 colour, int start, int end) {
  GdkRGBA tint = ls_rgba(colour, 1);
  add_attribute(list,
                pango_attr_background_new(tint.red * G_MAXUINT16, tint.green * G_MAXUINT16,
                                          tint.blue * G_MAXUINT16),
                start, end);
  add_attribute(list, pango_attr_background_alpha_new(G_MAXUINT16 / 3), start, end);
  add_attribute(list, pango_attr_foreground_alpha_new(G_MAXUINT16), start, end);
}

static void paint(const Cell *cell) {
  enum {
    RED = 0xe01b24,
    AMBER = 0xf5c211
  };
  const char *text = cell->cell.text;
  g_autoptr(PangoAttrList) list = pango_attr_list_new();
  pango_attr_list_insert(list, pango_attr_insert_hyphens_new(FALSE));
  if (cell->standing != LS_STANDING_CAUSE)
    pango_attr_list_insert(list, pango_attr_foreground_alpha_new(G_MAXUINT16 * 0.6));
  for (int at = 0, end; text[at]; at = end) {
    end = ls_cell_run_end(cell->cell, at);
    if (cell->cell.marks[at])
      highlight(list, cell->cell.marks[at] == LS_STANDING_CAUSE ? RED : AMBER, at, end);
  }
  const char *lit = ls_inspector_get_lit(cell->owner, cell->is_ours);
  for (const char *at = lit ? ls_find_words(text, text, lit) : NULL; at;
       at = ls_find_words(text, at + 1, lit))
    highlight(list, ls_palette(FALSE)->selection, at - text, at - text + strlen(lit));
  gtk_label_set_attributes(cell->label, list);
}

const char *ls_inspector_get_lit(LsInspector *self, gboolean is_ours) {
  return is_ours ? self->lit.ours : self->lit.theirs;
}

/* Lights @name on one side, and its partner on the other. NULL puts the lights out. */
static void light_partners(LsInspector *self, const char *name, gboolean is_ours) {
  LsNamePair lit = {0};
  if (self->sheet)
    LS_EACH (pair, self->sheet->names)
      if (g_strcmp0(is_ours ? pair.ours : pair.theirs, name) == 0)
        lit = pair;
  if (lit.ours == self->lit.ours)
    return;
  self->lit = lit;
  LS_EACH (cell, self->cells)
    paint(cell);
}

static const char *name_at(const Cell *cell, int index) {
  const char *text = cell->cell.text;
  LS_EACH (pair, cell->owner->sheet->names) {
    const char *name = cell->is_ours ? pair.ours : pair.theirs;
    for (const char *at = ls_find_words(text, text, name); at;
         at = ls_find_words(text, at + 1, name))
      if (at <= text + index && text + index < at + strlen(name))
        return name;
  }
  return NULL;
}

static void on_motion(const Cell *cell, double x, double y) {
  int left, top, index, trailing;
  gtk_label_get_layout_offsets(cell->label, &left, &top);
  gboolean is_on_text =
      pango_layout_xy_to_index(gtk_label_get_layout(cell->label), (x - left) * PANGO_SCALE,
                               (y - top) * PANGO_SCALE, &index, &trailing);
  light_partners(cell->owner, is_on_text ? name_at(cell, index) : NULL, cell->is_ours);
}

static void on_leave(LsInspector *self) {
  light_partners(self, NULL, TRUE);
}

static GtkWidget *new_label(const char *text, const char *class) {
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0,
                                  "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  gtk_widget_add_css_class(label, class);
  return label;
}

static GtkWidget *new_cell(LsInspector *self, LsSheetRow row, gboolean is_ours) {
  Cell *cell = ls_new(self->arena, Cell);
  *cell = (Cell){self, NULL, is_ours ? row.ours : row.theirs, row.standing, is_ours};
  GtkWidget *label = new_label(cell->cell.text, "code");
  cell->label = GTK_LABEL(label);
  gtk_widget_set_margin_start(label, cell->cell.indent * PIXELS_PER_COLUMN);
  paint(cell);
  GtkEventController *motion = gtk_event_controller_motion_new();
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), cell);
  ls_watch(motion, "leave", on_leave, self);
  gtk_widget_add_controller(label, motion);
  ls_list_push(self->arena, &self->cells, cell);
  return label;
}

static GtkWidget *add_line(LsInspector *self, LsStanding standing, GtkWidget *ours,
                           GtkWidget *theirs) {
  GtkWidget *sign = new_label(standing ? ls_standing_sign(standing) : "", class_of(standing));
  gtk_widget_set_size_request(sign, 18, -1);
  GtkBox *sides =
      g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "hexpand", TRUE, "spacing", 18, NULL);
  gtk_box_append(sides, ours);
  gtk_box_append(sides, theirs);
  GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_box_append(GTK_BOX(line), sign);
  gtk_box_append(GTK_BOX(line), GTK_WIDGET(sides));
  gtk_box_append(self->table, line);
  return line;
}

static void add_rows(LsInspector *self, const char *ours, const char *theirs, LsSheetRows rows) {
  GtkWidget *heading = add_line(self, LS_STANDING_SAME, new_label(ours, "caption-heading"),
                                new_label(theirs, "caption-heading"));
  gtk_widget_set_margin_top(heading, 9);
  LS_EACH (row, rows) {
    GtkWidget *line =
        add_line(self, row.standing, new_cell(self, row, TRUE), new_cell(self, row, FALSE));
    const LsMismatch *mismatch = row.mismatch;
    if (!mismatch)
      continue;
    g_autofree char *markup = ls_message_markup(
        mismatch->follows ? ls_format(self->arena, "%s\nThis follows from: %s", mismatch->message,
                                      mismatch->follows->message)
                          : mismatch->message);
    gtk_widget_set_tooltip_markup(line, markup);
  }
}

static gboolean on_origin_chosen(LsInspector *self, const char *step) {
  g_signal_emit_by_name(self, "step-chosen", (int)g_ascii_strtoll(step, NULL, 10));
  return TRUE;
}

static void add_cause(LsInspector *self, const LsMismatch *cause) {
  g_autofree char *message = ls_message_markup(cause->message);
  g_autofree char *origin = cause->origin
                                ? g_markup_printf_escaped("; this <a href=\"%d\">%s</a>",
                                                          cause->origin_step, cause->origin)
                                : g_strdup("");
  GtkWidget *label = new_label("", "body");
  gtk_label_set_markup(GTK_LABEL(label), ls_format(self->arena, "%s%s", message, origin));
  ls_watch(label, "activate-link", on_origin_chosen, self);
  gtk_box_append(self->causes, label);
}

static void add_checklist(LsInspector *self) {
  for (int i = 0; i < LS_N_ASPECTS; i++) {
    LsStanding standing = self->sheet->checklist[i];
    GtkWidget *label = gtk_label_new(
        ls_format(self->arena, "%s %s", ls_standing_sign(standing), ls_aspect_name(i)));
    gtk_widget_add_css_class(label, class_of(standing));
    gtk_label_set_xalign(GTK_LABEL(label), 0);
    gtk_flow_box_append(self->checklist, label);
  }
}

static void empty(LsInspector *self) {
  GtkWidget *child;
  self->cells.len = self->cells.capacity = 0;
  self->sheet = NULL;
  self->lit = (LsNamePair){0};
  while ((child = gtk_widget_get_first_child(GTK_WIDGET(self->checklist))))
    gtk_flow_box_remove(self->checklist, child);
  ls_box_clear(self->causes);
  ls_box_clear(self->table);
  g_clear_pointer(&self->arena, ls_arena_free);
}

void ls_inspector_show(LsInspector *self, const LsComparison *comparison) {
  empty(self);
  gtk_widget_set_visible(GTK_WIDGET(self), comparison != NULL);
  if (!comparison)
    return;
  self->arena = ls_arena_new();
  self->sheet = ls_sheet_of(self->arena, comparison);
  add_checklist(self);
  LS_EACH (mismatch, comparison->mismatches)
    if (!mismatch->follows)
      add_cause(self, mismatch);
  add_rows(self, "The tile, from its corner", comparison->name, self->sheet->code);
  add_rows(self, "In the program", "Stands for", self->sheet->pairings);
}

static void ls_inspector_finalize(GObject *object) {
  g_clear_pointer(&LS_INSPECTOR(object)->arena, ls_arena_free);
  G_OBJECT_CLASS(ls_inspector_parent_class)->finalize(object);
}

static void ls_inspector_class_init(LsInspectorClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ls_inspector_finalize;
  g_signal_new("step-chosen", LS_TYPE_INSPECTOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_INT);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("match/inspector.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsInspector, checklist);
  gtk_widget_class_bind_template_child(widget_class, LsInspector, causes);
  gtk_widget_class_bind_template_child(widget_class, LsInspector, table);
}

static void ls_inspector_init(LsInspector *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
