// Stretches of a Fortran statement's text (statements.h), which they borrow. Names are equal in any case.
#ifndef AISLINN_DEBUGINFO_PHRASES_H
#define AISLINN_DEBUGINFO_PHRASES_H

#include <stdbool.h>
#include <stddef.h>

struct phrase {
  const char *start, *end;
};

// For printf's %.*s.
#define PHRASE(phrase) (int)((phrase).end - (phrase).start), (phrase).start

static inline bool phrase_is_empty(struct phrase phrase) {
  return phrase.start == phrase.end;
}

struct phrase phrase_of(const char *text);
bool phrase_is(struct phrase phrase, const char *text);

// Each of these takes something from the front of `rest`, and takes nothing if it isn't there.
bool phrase_take(struct phrase *rest, const char *text);
struct phrase phrase_take_name(struct phrase *rest);                 // or digits
bool phrase_take_group(struct phrase *rest, struct phrase *inside);  // in parentheses or brackets
struct phrase phrase_take_item(struct phrase *rest, char separator); // up to one outside of groups, which goes too
struct phrase phrase_take_keyword(struct phrase *rest);              // of an argument, with its =

// Whether a name stands in it, other than as a component's.
bool phrase_names(struct phrase phrase, const char *name);

// Finds what a statement's only call of an MPI procedure, also by its profiling name, has between its parentheses.
bool phrase_find_call(struct phrase statement, struct phrase procedure, struct phrase *arguments);

#endif
