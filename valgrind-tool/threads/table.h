// Tells the model what each thread is doing: see RECORD_THREAD.
#ifndef AISLINN_TOOL_TABLE_H
#define AISLINN_TOOL_TABLE_H

#include "base/base.h"

// Leaves out the running one.
void table_emit(void);

#endif
