#include "app/gui/flowing-bin.h"

struct _LsFlowingBin {
  AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE(LsFlowingBin, ls_flowing_bin, ADW_TYPE_BIN)

static GtkSizeRequestMode get_request_mode(GtkWidget *widget G_GNUC_UNUSED) {
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void allocate_child(GtkWidget *widget, int width, int height, int baseline) {
  gtk_widget_allocate(gtk_widget_get_first_child(widget), width, height, baseline, NULL);
}

GtkLayoutManager *ls_flowing_layout_new(GtkCustomMeasureFunc measure) {
  return gtk_custom_layout_new(get_request_mode, measure, allocate_child);
}

static void measure_child(GtkWidget *widget, GtkOrientation orientation, int for_size, int *least,
                          int *natural, int *least_baseline G_GNUC_UNUSED,
                          int *natural_baseline G_GNUC_UNUSED) {
  gtk_widget_measure(gtk_widget_get_first_child(widget), orientation,
                     orientation == GTK_ORIENTATION_VERTICAL ? for_size : -1, least, natural, NULL,
                     NULL);
}

static void ls_flowing_bin_class_init(LsFlowingBinClass *klass G_GNUC_UNUSED) {}

static void ls_flowing_bin_init(LsFlowingBin *self) {
  gtk_widget_set_layout_manager(GTK_WIDGET(self), ls_flowing_layout_new(measure_child));
}
