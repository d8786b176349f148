// A byte of shadow for each byte of the guest, which is 0 if the byte may be used freely. Most of it is never written,
// and so takes no memory. Valgrind's and the tool's own memory has no shadow: the guest faults if it goes there.
#ifndef AISLINN_TOOL_SHADOW_H
#define AISLINN_TOOL_SHADOW_H

#include "base/base.h"

// The shadow of a huge reservation would be as huge, so only its start is protected.
enum { PROTECTED_BYTES = 16 << 20 };

enum {
  SHADOW_FORBIDDEN = 1,
  SHADOW_READ_ONLY = 2,
  SHADOW_OWNED = 4,
  SHADOW_EXCLUSIVE = 8,
  SHADOW_OWNED_TWICE = 16,
  SHADOW_TRACK_LOAD = 32, // these two are off from a touch until its report
  SHADOW_TRACK_STORE = 64,
  SHADOW_IN_REGION = 128,

  SHADOW_STOPS_LOAD = SHADOW_FORBIDDEN | SHADOW_EXCLUSIVE,
  SHADOW_STOPS_STORE = SHADOW_FORBIDDEN | SHADOW_READ_ONLY | SHADOW_OWNED,
  SHADOW_TRACKED = SHADOW_TRACK_LOAD | SHADOW_TRACK_STORE,
};

static inline uint8_t *shadow_of(Addr address) {
  return (uint8_t *)(address + SHADOW_DISTANCE);
}

// Whether loads can be followed up and go on, which tracked regions need, and which makes all of them slower.
extern bool shadow_tracks_loads;

void shadow_init(void);

// Sets the spare registers that translated code reads the shadow with. To be called before each step.
void shadow_load_constants(void);

void shadow_cover(Addr start, Addr end);

// For each mapping of the program or a library. Where address space is tight, only those have a shadow.
void shadow_follow(Addr start, size_t size);

// The offset of the first byte whose shadow has one of the bits, or `size`.
size_t shadow_find(Addr start, uint8_t bits, size_t size);

// Comes before any bit is set in the range, or it is taken from the guest.
void shadow_expect_change(Addr start, size_t size);

void shadow_fill(Addr start, size_t size, uint8_t bits);
void shadow_change(Addr start, size_t size, uint8_t cleared, uint8_t set);

#endif
