/* A diagnostic as a card. Its labels are left to the listing of its step. */
#pragma once

#include "ir/timeline/timeline.h"

/* @number, from 1, makes its anchor. @place is HTML that says where it belongs. */
void ls_html_diagnostic(GString *html, const LsDiag *diag, int number, const char *place);

/* Its severity as a sign and a word. */
void ls_html_severity(GString *html, LsSeverity severity);
