// Writes the tool's findings, and ends a rank that can't go on.
#ifndef AISLINN_TOOL_VERDICTS_H
#define AISLINN_TOOL_VERDICTS_H

#include "findings/kinds.h"
#include "rank/heap.h"

// A finding is begun, at the present stack or a remembered one; then it is given its details and its other places.
void verdicts_finding(enum finding_kind kind, const char *format, ...) PRINTS(2, 3);
void verdicts_finding_at(uint64_t stack, enum finding_kind kind, const char *format, ...) PRINTS(3, 4);
void verdicts_detail(const char *name, uint64_t value);
void verdicts_place(const char *label, uint64_t stack);
void verdicts_block(const struct block *block);

// Emits it. The second also ends the rank.
void verdicts_end(void);
_Noreturn void verdicts_die(void);

// The reason says what the rank does, such as "starts a thread".
_Noreturn void verdicts_undecided(const char *format, ...) PRINTS(1, 2);
void verdicts_emit_undecided(const char *reason);

// Ends the rank from any depth of the tool, once its last record is written. This faults on purpose: Valgrind then
// unwinds its own stack and runs the guest's fault handler, whose request finds the step abandoned.
_Noreturn void verdicts_abandon(void);
extern bool verdicts_abandoned;

#endif
