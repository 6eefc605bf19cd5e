/* Lining up the axes of a kernel's stages. */
#pragma once

#include "ir/fusion/plan.h"

/* Sets the axes of @plan and of its stages, or else its obstacle. */
void ls_plan_align(LsArena *arena, LsPlan *plan, LsPlanOptions options);
