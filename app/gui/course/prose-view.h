/* A lesson's text as widgets. */
#pragma once

#include "app/gui/course/tutor.h"

/* A label that wraps. The style class may be NULL. */
GtkWidget *ls_runs_label_new(LsRuns runs, const char *class);

GtkWidget *ls_code_sample_new(const char *lines);

/* @prose belongs to the tutor's present lesson. */
void ls_box_append_prose(GtkBox *box, LsTutor *tutor, LsProse prose);
