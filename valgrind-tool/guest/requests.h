// What the guest library and the tool agree on. A request is a system call with a number that Linux doesn't use.
#ifndef AISLINN_GUEST_REQUESTS_H
#define AISLINN_GUEST_REQUESTS_H

#define FIRST_REQUEST 0x41530000

#ifndef __ASSEMBLER__

#include <stdbool.h>

#include "protocol/guest.h"
#include "protocol/rules.h"

// The functions of the C library that the tool watches, or carries out itself: HOOK(name, handler in hooks.c).
#define HOOKS(HOOK)                                                                                                    \
  HOOK(memmove, move)                                                                                                  \
  HOOK(memcpy, move)                                                                                                   \
  HOOK(mempcpy, move_to_end)                                                                                           \
  HOOK(memset, fill)                                                                                                   \
  HOOK(__memmove_chk, move_within)                                                                                     \
  HOOK(__memcpy_chk, move_within)                                                                                      \
  HOOK(__memset_chk, fill_within)                                                                                      \
  HOOK(memcmp, compares_ranges)                                                                                        \
  HOOK(memchr, searches_range)                                                                                         \
  HOOK(strlen, reads_string)                                                                                           \
  HOOK(strrchr, reads_string)                                                                                          \
  HOOK(strnlen, reads_bounded_string)                                                                                  \
  HOOK(strchr, searches_string)                                                                                        \
  HOOK(strchrnul, searches_string)                                                                                     \
  HOOK(strcpy, reads_source)                                                                                           \
  HOOK(stpcpy, reads_source)                                                                                           \
  HOOK(strcat, reads_source)                                                                                           \
  HOOK(strncpy, reads_bounded_source)                                                                                  \
  HOOK(strncat, reads_bounded_source)                                                                                  \
  HOOK(strcmp, compares_strings)                                                                                       \
  HOOK(strncmp, compares_bounded_strings)                                                                              \
  HOOK(strtol, reads_first_letter)                                                                                     \
  HOOK(strtoul, reads_first_letter)                                                                                    \
  HOOK(strtof, reads_first_letter)                                                                                     \
  HOOK(strtod, reads_first_letter)                                                                                     \
  HOOK(strcasecmp, reads_first_letters)                                                                                \
  HOOK(strpbrk, reads_first_letter)                                                                                    \
  HOOK(strcspn, reads_first_letter)                                                                                    \
  HOOK(pthread_create, spans_note_start)                                                                               \
  HOOK(pthread_setspecific, keeps_own_data)                                                                            \
  HOOK(pthread_detach, spans_note_detach)                                                                              \
  HOOK(pthread_join, spans_note_join)                                                                                  \
  HOOK(makecontext, switches_stacks)

enum {
#define HOOK(name, handler) HOOK_##name,
  HOOKS(HOOK)
#undef HOOK
      HOOK_COUNT
};

// The argument of aislinn_boot.
struct guest_places {
  struct rules *rules;    // for the tool to fill in
  bool tests_float_flags; // the executable calls a function for that
  bool *has_threads;      // for the tool to set
  long error_number;      // where errno lies, from the thread pointer
  char *last_printed[2];  // where stdout and stderr keep a character that they have written already
  void (*signal_return)(void);
  void (*interruption)(void); // never runs: translated code goes there to let the tool move the guest
  void (*finish)(guest_exit_hook *hook, uint64_t stop, const char *words); // calls the hook, then aislinn_exit
  const void *hooks[HOOK_COUNT];
};

#endif
#endif
