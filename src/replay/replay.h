// A rank that runs natively, and gets the replies that it got on one schedule (python/aislinn/replay.py starts it).
//
// guest.c serves the MPI library from the recording. traps.c catches the system calls whose answers would differ from
// those in the check, for paths.c, descriptors.c, signals.c and src/world. heap.c makes the finding's bad access fault.
#ifndef AISLINN_REPLAY_REPLAY_H
#define AISLINN_REPLAY_REPLAY_H

#include <stdnoreturn.h>

// Prints a line in the manner of the aislinn command.
__attribute__((format(printf, 2, 3))) void replay_say(const char *level, const char *format, ...);

// Ends the process, which a debugger sees first.
__attribute__((format(printf, 1, 2))) noreturn void replay_stop(const char *why, ...);
noreturn void replay_fail(const char *what);

// Empty functions, on which python/aislinn/gdb_session.py sets breakpoints.
void aislinn_replay_call(void);      // the rank is in an MPI call that a trace would show
void aislinn_replay_last_step(void); // it has got its last reply
void aislinn_replay_stop(void);

#endif
