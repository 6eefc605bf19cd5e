/* Writing a plan as lines of a script that TVM would run. */
#pragma once

#include "ir/tensorize/plan.h"
#include "ir/timeline/timeline.h"

/* @variables are the names that the script has where the lines will stand; any other handle is
 * fetched. The schedule is called as it is at @step. */
LsStrings ls_plan_script(const LsCallPlan *plan, const LsTimeline *timeline, int step,
                         LsVariables variables);
