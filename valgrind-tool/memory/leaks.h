// Finds the heap blocks that nothing points to when the rank exits.
#ifndef AISLINN_TOOL_LEAKS_H
#define AISLINN_TOOL_LEAKS_H

// Emits a finding for each place that allocated some. The heap is unusable afterwards.
void leaks_report(void);

#endif
