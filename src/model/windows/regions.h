// The memory that ranks expose. The model keeps its contents, by address, so accesses need no step of their target.
#ifndef AISLINN_MODEL_WINDOWS_REGIONS_H
#define AISLINN_MODEL_WINDOWS_REGIONS_H

#include "model/order/uses.h"

struct range regions_range(const struct cursor *cursor, uint32_t record);

// The region with this address; an empty one there if there is none.
struct range regions_around(const struct cursor *cursor, int rank, uint64_t address);

// Whether all of the range is in the window.
bool regions_hold(const struct cursor *cursor, int rank, uint64_t window, struct range range);

void regions_read(const struct cursor *cursor, int rank, struct range range, void *bytes);

// Spreads the data over the ranges, as far as it goes. What falls outside the regions is left out.
void regions_write(struct cursor *cursor, int rank, struct range_list ranges, struct bytes data);

// Sets what of the range is in no region, from its bytes or, for NULL, to zero. Says whether that is all of it.
bool regions_set_uncovered(struct cursor *cursor, int rank, struct range range, const char *bytes);

#endif
