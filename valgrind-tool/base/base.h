// What every file of the tool needs: Valgrind's interface, the layout of the address space, and the launch's settings.
//
// The C library's headers are included for their constants and types only, and after this file, since their macros
// would break Valgrind's. None of its functions is linked.
#ifndef AISLINN_TOOL_BASE_H
#define AISLINN_TOOL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <pub_tool_basics.h>

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vki.h>

#include "protocol/channel.h"
#include "world/numbers.h"

#define GIGABYTE (1UL << 30)
#define PAGE 4096UL
#define CACHE_LINE 64
#define EACH_BYTE 0x0101010101010101UL

// AMD's first-level cache tells lines apart by the low 28 bits of their addresses, so without a skew a byte and its
// shadow would evict each other. The stack ends farther than that below its zone's end.
#define SHADOW_SKEW (2UL << 20)

// Valgrind puts the program and its libraries lowest, its own memory from 64 GB on, and the stack just below 128 GB.
// The library's heap lies where no index that has overflowed is likely to lead from the program's. The shadow of the
// two takes whole gigabytes, whose page tables Linux moves in one piece (seats.h).
#define STATE_ZONE (7 * GIGABYTE)                  // what the tool keeps for the rank
#define LIBRARY_ZONE (11 * GIGABYTE - SHADOW_SKEW) // guest_allocate
#define HEAP_ZONE (16 * GIGABYTE)                  // malloc and mmap
#define HEAP_END (DLOPEN_ZONE - SHADOW_SKEW)
#define DLOPEN_ZONE (48 * GIGABYTE)
#define VALGRIND_ZONE (64 * GIGABYTE)
#define SHADOW_ZONE (128 * GIGABYTE) // a byte for each byte below
#define ZONES_END (256 * GIGABYTE)

#define SHADOW_DISTANCE (SHADOW_ZONE + SHADOW_SKEW)

// The address itself, or the one whose shadow it is.
static inline Addr unshadowed(Addr address) {
  return address >= SHADOW_DISTANCE ? address - SHADOW_DISTANCE : address;
}

#define THE_THREAD ((ThreadId)1)
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRINTS(text, first) __attribute__((format(printf, text, first)))

extern struct channel *channel;

// Those of their zones, unless address space is tight (protocol/space.h). Then a grain stays mapped behind each.
extern struct heap_ends { Addr library, program; } heap_ends;

static inline bool base_is_tight(void) {
  return space_is_tight(channel->space_limit);
}

// How many items a table may reserve.
size_t base_capacity(size_t wanted, size_t item_size, enum space_share share);

static inline size_t round_up(size_t value, size_t power_of_two) {
  return (value + power_of_two - 1) & -power_of_two;
}

static inline bool is_between(Addr address, Addr start, Addr end) {
  return address - start < end - start;
}

static inline bool starts_with(const char *text, const char *start) {
  return !VG_(strncmp)(text, start, VG_(strlen)(start));
}

static inline const char *plural(size_t count) {
  return count == 1 ? "" : "s";
}

// A system call of the tool itself. An error is minus its number.
long base_syscall(long number, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f);

// Zeroed memory that costs nothing until it is used, and that Valgrind doesn't know of. `start` may be 0.
void *base_reserve(Addr start, size_t size);

// Ends the worker, when the machine or a limit is in the way. The check is incomplete, with this line as its reason.
_Noreturn void base_fail(const char *format, ...) PRINTS(1, 2);

// Ends the whole check as an internal error. Assertions are always on; costly ones stand under `channel->self_check`.
_Noreturn void base_break(const char *condition, const char *file, int line);

#define ASSERT(condition) (__builtin_expect(!(condition), 0) ? base_break(#condition, __FILE__, __LINE__) : (void)0)
#define UNREACHABLE() base_break("unreachable", __FILE__, __LINE__)

// Maps all of a file that the explorer has handed over, which has at least this size, and closes it.
void *base_share(int descriptor, size_t size);

void base_open_channel(void);

#endif
