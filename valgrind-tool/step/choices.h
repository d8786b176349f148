// Guesses from a step's records whether its call can have several outcomes. States can only merge after such a choice,
// so that is where the rank forgets its freed blocks. A wrong guess costs states or detail, and never a schedule.
#ifndef AISLINN_TOOL_CHOICES_H
#define AISLINN_TOOL_CHOICES_H

#include "base/base.h"

// To be called once, when the step's records are complete.
bool choices_ahead(void);

#endif
