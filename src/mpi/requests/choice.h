// Guesses whether a call can have several outcomes, and tells the tool. States can only merge after such a choice, so
// that is where the rank forgets its freed blocks. A wrong guess costs states or detail, and never a schedule.
#ifndef AISLINN_MPI_CHOICE_H
#define AISLINN_MPI_CHOICE_H

#include "mpi/calls/parameters.h"

// An operation with several outcomes has been posted: a wildcard receive, a lock, or an atomic access that fetches.
void choice_open(void);

// Each comes just before the record of its call, and may end the step itself.
void choice_before_wait(enum wait_mode mode, bool poll, size_t slots);
void choice_before_probe(void);

// What the program allocates after a choice belongs to the message that has come, unless a collective lies between.
// `first` is the reply's first completion, or NULL.
void choice_note_reply(const struct completion *first);
void choice_note_collective(void); // or a window's poll

// Before each poll, and after a probe's yes. Until the next poll, a nonblocking send is taken to be an answer, and gets
// a slot that doesn't depend on the order of the answers. 0 if any will do.
void choice_note_poll(bool is_found);
uint32_t choice_slot_of_send(int destination);

#endif
