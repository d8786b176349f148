// What a rank does to the memory of its own windows: exposing it, loading, storing, and taking it back.
#ifndef AISLINN_MODEL_WINDOWS_LOCAL_H
#define AISLINN_MODEL_WINDOWS_LOCAL_H

#include "model/order/uses.h"

void local_expose(struct cursor *cursor, struct effect expose);
void local_conceal(struct cursor *cursor, struct effect conceal);

// Of a RECORD_TOUCH. Loads are given as ranges, since those that a loop polls don't count.
void local_load(struct cursor *cursor, struct effect touch, struct range_list ranges);
void local_store(struct cursor *cursor, struct effect touch);

// The use of an operation's own buffer, as far as that lies in a window; 0 if it doesn't. Opening does nothing for 0.
uint32_t local_use_of_buffer(struct cursor *cursor, struct effect operation, enum use_mode mode,
                             struct range_list ranges);
void local_open_buffer(struct cursor *cursor, struct effect operation, struct open_use open);

// A RECORD_OCCUPY, and its end when the rank is told that the slot is complete.
void local_occupy(struct cursor *cursor, struct effect occupy);
void local_vacate(struct cursor *cursor, int rank, uint32_t slot);

// For the call of a fence or an epoch. Raises a finding if it asserts in vain that there was no such store.
void local_synchronise(struct cursor *cursor, struct effect call, bool asserts_no_store);

// The parts of those, which atomic instructions have too. The last also writes to the other ranks' mirrors.
struct touch_origin local_origin(const struct cursor *cursor, uint32_t touch);
uint32_t local_use_of_touch(struct cursor *cursor, struct effect touch, enum use_mode mode, struct range_list ranges);
void local_pass(struct cursor *cursor, uint32_t use);
void local_write(struct cursor *cursor, uint32_t use, struct range_list ranges, struct bytes data, bool overwrites);

#endif
