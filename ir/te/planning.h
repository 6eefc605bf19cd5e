/* The phases of making a plan. */
#pragma once

#include "ir/te/plan.h"

/* Inlines, finds readers and attach paths, and lists the faults in how the stages nest. */
LsTePlan *ls_te_place_stages(LsArena *arena, const LsTeSchedule *schedule);

/* For a plan without faults. */
void ls_te_infer_bounds(LsTePlan *plan);

/* For a plan with bounds. */
void ls_te_check_threads(LsTePlan *plan);

/* Adds @fields with a new diagnostic, and returns that. */
LsDiag *ls_te_add_fault(LsArena *arena, LsStageFaults *faults, LsStageFault fields,
                        const char *code, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* 0 for blocks of threads, and 1 for the threads in one. */
int ls_te_thread_rank(const char *thread);
