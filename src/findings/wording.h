// How messages and the report name ranks, calls and places.
#ifndef AISLINN_FINDINGS_WORDING_H
#define AISLINN_FINDINGS_WORDING_H

#include "findings/findings.h"

// Prints " at file.c:12", or nothing if the stack has no source line.
void wording_at(const struct findings *findings, uint32_t stack, FILE *out);

// Prints a set of ranks, not empty, into a message, a reason or the text of a wait. The command line puts it into
// words, as it does all others (words.spell_ranks).
void wording_ranks(const words *ranks, FILE *out);

// The function of a site, or `otherwise` outside MPI calls.
const char *wording_function(const struct store *store, uint32_t site, const char *otherwise);

// The arguments of a site's call, as details.h has them. The caller owns the result.
json_t *wording_arguments(const struct store *store, uint32_t site);

// Prints "MPI_Send(dest=1, tag=0)": those of the arguments whose names stand in `names`, which end with NULL, in that
// order. No brackets if there are none.
void wording_call(const char *function, const json_t *arguments, const char *const *names, FILE *out);

// The same for a site, with the arguments that say whom it waits for.
void wording_site(const struct store *store, uint32_t site, FILE *out);

#endif
