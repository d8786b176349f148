// What the model has learnt about places in the code. A rank asks once for each topic, and keeps the answer in its
// state, so that its steps stay a function of that.
#ifndef AISLINN_TOOL_STUDY_H
#define AISLINN_TOOL_STUDY_H

#include "base/base.h"
#include "protocol/threads.h"

// False if it has ended the step to ask: the handler then returns ELSEWHERE, and is run again.
bool study_know(enum topic topic);

bool study_has(enum topic topic, uint32_t key);

// Tells the model, unless the rank has the lesson. The search then starts again.
void study_teach(struct lesson_head lesson);

#endif
