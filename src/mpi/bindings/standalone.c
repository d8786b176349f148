// The functions of guest.h for a program that is run by itself. The checker and the replay preload their own.
#include <stdio.h>
#include <unistd.h>

#include "mpi/bindings/entry_point.h"

extern char *program_invocation_name;

static noreturn void explain(void) {
  fflush(stdout);
  fprintf(stderr,
          "This program was built to be checked by Aislinn, and can't run by itself. To check it on 2 ranks:\n"
          "    aislinn -p=2 %s\n",
          program_invocation_name);
  _exit(2);
}

EXPORTED void guest_at_exit(guest_exit_hook *hook) {
  (void)hook;
}

EXPORTED const struct rules *guest_rules(void) {
  static struct rules rules;
  rules = rules_of_edition(LATEST_EDITION);
  return &rules;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define ABSENT(declaration)                                                                                            \
  EXPORTED declaration {                                                                                               \
    explain();                                                                                                         \
  }

// clang-format off
ABSENT(struct start_reply guest_identity(void))
ABSENT(void guest_record(enum record_kind kind, const struct guest_field *fields, size_t count))
ABSENT(void guest_field(const void *bytes, size_t size))
ABSENT(void guest_append(const void *bytes, size_t size))
ABSENT(void guest_sparse_fields(const void *bytes, size_t size))
ABSENT(void guest_site(const void *call, size_t size))
ABSENT(uint64_t guest_stack(void))
ABSENT(void guest_stack_field(uint64_t stack))
ABSENT(void guest_surroundings(const struct buffer_head *head, const struct buffer_run *runs, size_t run_count))
ABSENT(void guest_fail(const char *condition, const char *file, int line))
ABSENT(void guest_expect_choice(void))
ABSENT(void guest_wait(void))
ABSENT(void guest_take(void *into, size_t size))
ABSENT(void guest_take_untracked(void *into, size_t size))
ABSENT(void guest_set_aside(void *bytes, size_t size))
ABSENT(void guest_take_back(void *into, size_t size))
ABSENT(void *guest_allocate(size_t size))
ABSENT(void guest_free(void *block))
ABSENT(bool guest_check(const void *address, size_t size, bool store, struct guest_verdict *verdict))
ABSENT(void guest_own(uint32_t owner, const void *address, size_t size, bool exclusive, const char *label, uint64_t stack))
ABSENT(void guest_disown(uint32_t owner))
ABSENT(void guest_track(uint32_t region, const void *address, size_t size, uint64_t stack))
ABSENT(void guest_untrack(uint32_t region))
ABSENT(bool guest_take_loss(struct guest_loss *loss))
ABSENT(size_t guest_find_unwritten(const void *address, size_t size, size_t width))
ABSENT(void guest_forget(void *address, size_t size))
ABSENT(uint64_t guest_clock_read(void))
ABSENT(void guest_clock_advance(uint64_t nanoseconds))
ABSENT(bool guest_clock_was_read(void))
// clang-format on
