// Keeps what the interpreter asks out of habit from counting as the rank's: the time, its thread's id, the host's name.
// CPython reads the clock for each lock that it takes, and so for each import and each print. That would keep the ranks
// from sharing their start, and make every polling loop look like one with a time-out.
#ifndef AISLINN_PYTHON_HABITS_H
#define AISLINN_PYTHON_HABITS_H

#include <stdint.h>

// Until the script begins, the clock stands still. Afterwards it does so only for the interpreter's deadlines.
void habits_start(uintptr_t code_start, uintptr_t code_end);
void habits_begin_script(void);

#endif
