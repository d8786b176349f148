// The MPI call in progress: its site, its temporary memory, and the way out of it after an error.
#ifndef AISLINN_MPI_ENTRY_H
#define AISLINN_MPI_ENTRY_H

#include <stdnoreturn.h>

#include "mpi/abis/abi.h"
#include "mpi/calls/parameters.h"
#include "protocol/guest.h"

struct temporary;

// What the implementation gets in place of an argument that the program has in another form.
struct stand_in {
  struct stand_in *next;
  void *ours;
  struct numbers unchecked;              // the program's array, if the implementation is to check that
  void (*give)(const struct stand_in *); // writes the results so far to the program; or NULL
};

// Of a call in a rank that has threads: see threads.h.
struct entry_thread {
  bool has_entered, has_company, has_waited;
  bool wakes;  // those that await a change
  uint8_t use; // enum thread_use
  uint16_t number;
  uint64_t collective; // the context of the communicator on which it is one, or 0
  struct entry *outer; // of the same thread, from which it was called back
};

struct entry {
  const int64_t *call; // a struct call
  size_t call_size;
  struct object *subject; // whose error handler applies
  struct comm *comm;      // which gives ranks their meaning
  struct temporary *temporaries;
  uint64_t stack;    // 0 until it is needed
  int code;          // what the call returns
  bool has_site;     // in this step
  bool had_site;     // in any
  void **exit;       // for __builtin_longjmp
  const char *frame; // of the entry point: the stack below it is the library's
  bool bypasses_handlers;
  enum language language;
  struct stand_in *stand_ins;
  struct entry_thread thread;
};

// Each thread has its own, since programs that run by themselves ask for their rank in any thread.
extern _Thread_local struct entry *current __attribute__((tls_model("initial-exec")));

// The first subject of a call chooses its error handler, and the communicator that gives its ranks their meaning.
void entry_choose_subject(struct object *subject, struct comm *comm);

// Returns an error code from the entry point.
noreturn void entry_fail(int code);

// Ends the search as incomplete.
noreturn void entry_refuse(int64_t function);
noreturn void entry_undecided(const char *reason);

const char *entry_name(void);
uint32_t entry_base_function(void);
bool entry_is_large(void);
uint64_t entry_stack(void);

// Of the parameter with this name, from 1; or 0 if there is none.
int entry_position(const char *name);

// Emits the call's site, unless the records that follow have it already.
void entry_site(void);

// Emits a record at the call's site.
void entry_record(enum record_kind kind, const void *head, size_t size);

// The array of the program that this one is or stands for. It has no items if nothing is left to check.
struct numbers entry_original(struct numbers array);

void entry_give_results(void);

// Ends the step with the last record.
void entry_wait(void);

// The program's callbacks run between these two, since they may call MPI themselves.
struct entry *entry_suspend(void);
void entry_resume(struct entry *entry);

// Zeroed memory. `allocate` is undone by guest_free, and a temporary lasts until the call returns.
void *allocate(size_t count, size_t size);
void *temporary(size_t count, size_t size);
char *copy_string(const char *text);

// Takes over the call's temporaries so far, for an operation that outlasts it.
struct temporary *temporaries_keep(void);
void temporaries_free(struct temporary *list);

#endif
