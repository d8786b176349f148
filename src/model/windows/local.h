// What a rank does to the memory of its own windows: exposing it, loading, storing, and taking it back.
#ifndef AISLINN_MODEL_WINDOWS_LOCAL_H
#define AISLINN_MODEL_WINDOWS_LOCAL_H

#include "model/order/uses.h"

void local_expose(struct cursor *cursor, struct effect expose);
void local_conceal(struct cursor *cursor, struct effect conceal);

// Of a RECORD_TOUCH. Loads are given as ranges, since those that a loop polls don't count.
void local_load(struct cursor *cursor, struct effect touch, struct range_list ranges);
void local_store(struct cursor *cursor, struct effect touch);

// For a use that is the rank's own store, by an instruction or into the buffer of an access.
void local_note_store(struct cursor *cursor, const struct use *use);

// For the call of a fence or an epoch. Raises a finding if it asserts in vain that there was no such store.
void local_synchronise(struct cursor *cursor, struct effect call, bool asserts_no_store);

#endif
