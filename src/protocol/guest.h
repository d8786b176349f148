// What the MPI library needs from the process around it.
//
// Under the checker, libaislinn-guest.so (valgrind-tool/guest/) provides these functions, and in a native replay
// libaislinn-replay.so does. Both are preloaded. The MPI library's own definitions serve a program that is run by
// itself, as the only rank (mpi/bindings/standalone.c).
#ifndef AISLINN_PROTOCOL_GUEST_H
#define AISLINN_PROTOCOL_GUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/buffers.h"
#include "protocol/records.h"
#include "protocol/rules.h"
#include "protocol/threads.h"

// Who this rank is. Known from before main. The ranks share their steps until they ask.
struct start_reply guest_identity(void);

// What the check is made under. Until guest_identity has been called, only the rules_in_common are certain.
const struct rules *guest_rules(void) __attribute__((const));

// Has `hook` called when the process exits with status 0, after the program's own exit handlers and destructors.
// If Fortran's STOP has ended it, `stop` is that stack and `words` what it has printed; else they are 0 and empty.
typedef void guest_exit_hook(uint64_t stop, const char *words);
void guest_at_exit(guest_exit_hook *hook);

// Ends the whole check as an internal error: an invariant of the library doesn't hold at this place.
_Noreturn void guest_fail(const char *condition, const char *file, int line);

// Records. None of their bytes stay in the rank's memory.

struct guest_field {
  const void *bytes;
  size_t size;
};

void guest_record(enum record_kind kind, const struct guest_field *fields, size_t count);
void guest_field(const void *bytes, size_t size);  // adds a field to the last record
void guest_append(const void *bytes, size_t size); // adds bytes to its last field

// Adds two fields: a struct range (windows.h) for each stretch of the memory that may not be zero, and their bytes.
void guest_sparse_fields(const void *bytes, size_t size);

// Emits the touches so far, then a RECORD_SITE with the present stack.
void guest_site(const void *call, size_t size);
void guest_site_again(const void *call, size_t size); // for a call that has had one

// The present stack as a number that depends on its frames alone, and a field that holds such a stack.
uint64_t guest_stack(void);
void guest_stack_field(uint64_t stack);

// Ends a RECORD_BUFFER with its key and its surroundings (buffers.h).
void guest_surroundings(const struct buffer_head *head, const struct buffer_run *runs, size_t run_count);

// Says that the next guest_wait can have several outcomes. States can only merge after such a choice, so that is where
// the rank forgets its freed blocks. A wrong guess costs states or detail, and never a schedule.
void guest_expect_choice(void);

// Until the next choice, the program's small blocks lie apart from those that were allocated under other numbers, so
// that their addresses don't tell which came first. 0 is the usual place.
void guest_choose_arena(uint32_t arena);

// Ends the step: the last record is its call. Text that stdio still holds is emitted before that record. Returns when
// the reply has come, which can be read until the next step ends.
void guest_wait(void);

// Copies the next bytes of the reply, or skips them if `into` is NULL. guest_take counts as the rank's own store to a
// tracked region, as guest_field and guest_append count as its loads. guest_take_untracked doesn't.
void guest_take(void *into, size_t size);
void guest_take_untracked(void *into, size_t size);

// Moves bytes of the program to the last field, so that they don't keep states apart; and back from the reply. A native
// replay leaves them where they are, since they may hold its own addresses.
void guest_set_aside(void *bytes, size_t size);
void guest_take_back(void *into, size_t size);

// Threads. Only one runs at a time, and it keeps its turn in the library but for guest_wait, the waits of a futex, and
// the next two. A rank that has never started a thread needn't call them.
bool guest_has_threads(void);

struct guest_thread {
  uint32_t number;
  uint32_t company; // enum company
};

struct guest_thread guest_thread(void);
void guest_enter_call(enum call_manner manner);
void guest_leave_call(bool gives_way);

// The stack that has last set another thread to work since the previous call of this function, or 0.
uint64_t guest_take_thread_start(void);

// The library's own memory: zeroed, at the lowest address that fits, apart from the program's heap and its checks.
// Pointers in it keep the program's blocks from counting as lost.
void *guest_allocate(size_t size);
void guest_free(void *block);

// The program's memory.

enum guest_fault {
  GUEST_FINE,
  GUEST_UNMAPPED,   // also read-only memory for a store, and the dead part of the stack
  GUEST_PAST_BLOCK, // leaves the heap block in which it starts, or starts in a red zone
  GUEST_FREED,
  GUEST_OWNED, // an operation owns some of it, in a way that forbids the access
};

struct guest_verdict {
  enum guest_fault fault;
  uintptr_t address; // of the first bad byte
  uintptr_t block;   // the heap block concerned, or 0
  size_t block_size;
  uint64_t stack;    // where the block was allocated, or where the owning operation began; or 0
  const char *owner; // the label of the owning operation
};

// Whether the program may load, or store to, a range. Emits nothing. `verdict` is filled unless the range is fine.
bool guest_check(const void *address, size_t size, bool store, struct guest_verdict *verdict);

// Gives a range to operation number `owner`, a small number, until guest_disown. Meanwhile it is a finding to store
// to it, to free it, to return from its frame, and with `exclusive` to load from it. Shared ranges may overlap. The
// functions of this header are exempt. `label` is a constant such as "MPI_Isend".
void guest_own(uint32_t owner, const void *address, size_t size, bool exclusive, const char *label, uint64_t stack);
void guest_disown(uint32_t owner);

// The program's loads and stores in a tracked region are emitted as RECORD_TOUCH, before the next site or finding.
// Regions may overlap.
void guest_track(uint32_t region, const void *address, size_t size, uint64_t stack);
void guest_untrack(uint32_t region);

// Says that a tracked region is a mirror of memory that ranks share. This may end the step.
void guest_mirror(uint32_t region);

// A region whose block was freed, or whose frame was left. That ends its tracking.
struct guest_loss {
  uint64_t region, stack;     // where it was lost
  struct guest_verdict block; // none for a frame
};

// Takes the next loss, if there is one. Under the first edition a loss is the tool's own finding, and none is kept.
bool guest_take_loss(struct guest_loss *loss);

// The offset of the first element, of `width` bytes, that was never written; `size` if there is none.
size_t guest_find_unwritten(const void *address, size_t size, size_t width);

// Marks bytes as never written, so that their old value doesn't keep states apart.
void guest_forget(void *address, size_t size);

// The virtual clock, in nanoseconds.

uint64_t guest_clock_read(void);
void guest_clock_advance(uint64_t nanoseconds);
bool guest_clock_was_read(void); // by any means, since the previous call of this function

#endif
