// How messages and the report name ranks, calls and places.
#ifndef AISLINN_FINDINGS_WORDING_H
#define AISLINN_FINDINGS_WORDING_H

#include "findings/findings.h"

typedef ARRAY(struct place) place_list;

// The frames of a stack, innermost first, without those inside Aislinn. The caller frees the items.
place_list wording_frames(const struct findings *findings, uint32_t stack);

// The innermost frame in the user's own code, or NULL.
const struct place *wording_own_frame(const place_list *frames);

// Prints " at file.c:12", or nothing if the stack has no source line.
void wording_at(const struct findings *findings, uint32_t stack, FILE *out);

// Prints a set of ranks, not empty, into a message, a reason or the text of a wait. The command line puts it into
// words, as it does all others (words.spell_ranks).
void wording_ranks(const words *ranks, bool capital, FILE *out);

// The function of a site, or `otherwise` outside MPI calls.
const char *wording_function(const struct store *store, uint32_t site, const char *otherwise);

// The arguments of a site's call as "name=value\n" lines, which the caller frees.
char *wording_arguments(const struct store *store, uint32_t site);

// One of such lines.
struct line {
  struct bytes name, value;
};

// Reads a line and moves past it. False at the end.
bool wording_next_line(struct bytes *lines, struct line *line);

// The value of the line with this name; its bytes are NULL if there is none.
struct bytes wording_look_up(struct bytes lines, struct bytes name);

// Prints "MPI_Send(dest=1, tag=0)": those of the arguments whose names stand in `names`, one on each line, in that
// order. No brackets if there are none.
void wording_call(const char *function, const char *arguments, const char *names, FILE *out);

// The same for a site, with the arguments that say whom it waits for.
void wording_site(const struct store *store, uint32_t site, FILE *out);

static inline bool bytes_equal(struct bytes left, struct bytes right) {
  return left.size == right.size && (!left.size || !memcmp(left.bytes, right.bytes, left.size));
}

#endif
