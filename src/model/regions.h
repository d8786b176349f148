// The memory that ranks expose. The model keeps its contents, by address, so accesses need no step of their target.
//
// A rank's real memory gets another's write only once the rank knows that the write is over. Before that it can't
// look without a race, so its steps don't depend on when accesses take effect.
#ifndef AISLINN_MODEL_REGIONS_H
#define AISLINN_MODEL_REGIONS_H

#include "model/uses.h"

// An entry of REGIONS has as its result the stack of the first store since the rank last synchronised the window.
// An entry of WRITES has a use as its record, and the clock that reading its bytes teaches.
enum { UNDELIVERED = LINKED };

void regions_expose(struct model *model, int rank, struct entry expose);
void regions_conceal(struct model *model, int rank, struct entry conceal);
void regions_touch(struct model *model, int rank, uint32_t record);

// For a use that is the rank's own store, by an instruction or into the buffer of an access.
void regions_note_store(struct model *model, const struct use *use);

// For the call of a fence or an epoch. Raises a finding if it asserts in vain that there was no such store.
void regions_synchronise(struct model *model, int rank, const struct entry *call, bool asserts_no_store);

// The region with this address; an empty one there if there is none.
struct range regions_around(const struct model *model, int rank, uint64_t address);

// Whether all of the range is in the window.
bool regions_hold(const struct model *model, int rank, uint64_t window, struct range range);

// Spreads the data over the ranges, as far as it goes. What falls outside the regions is left out.
void regions_write(struct model *model, int rank, struct range_list ranges, struct bytes data);

// After an access has written. One that `overwrites` hides the earlier writes of the same bytes from readers.
void regions_note_write(struct model *model, uint32_t use, uint32_t clock, bool overwrites);

// Adds a patch to the model's reply for the writes that the rank knows of. Returns how many.
uint32_t regions_add_patches(struct model *model, int rank);

// After uses_collect.
void regions_collect(struct model *model, int rank);

#endif
