// Local states that differ only in what makes no difference, such as a stale buffer, the shape of a tree or a count.
//
// A state that looks like an earlier one (likeness.h) becomes its *twin*, and the search sees only the earlier. Each
// step that is ever taken from that one is run on its twins too, and must have the same effects; where it leads them,
// they are twins again. If one differs, they *part*: the place at which it became a twin asks for more likeness from
// then on, and the search starts again. So every schedule of the search has the steps of a real one, and the reverse.
#ifndef AISLINN_MODEL_TWINS_TWINS_H
#define AISLINN_MODEL_TWINS_TWINS_H

#include "model/state/state.h"

// It makes no twins until it begins.
struct twins *twins_new(void);
void twins_free(struct twins *twins);

// It begins with the next start of the search.
void twins_begin(struct twins *twins);
bool twins_have_begun(const struct twins *twins);

// While they rest, each step is the real one. The search must start again after either change.
void twins_rest(struct twins *twins, bool rests);
bool twins_are_resting(const struct twins *twins);

// Whether the search has to start again. What a step has given since then may be wrong.
bool twins_need_restart(const struct twins *twins);
void twins_restart(struct twins *twins);

// Whether some state has had too many; and whether a spin's twins were followed only as far as the polling bound.
bool twins_have_overflowed(const struct twins *twins);
bool twins_were_cut(const struct twins *twins);

// A rank's step as the search sees it. With `is_present`, the cursor has just given this reply; else it only peeks.
struct step twins_step(const struct cursor *cursor, struct step_request request, bool is_present);

// Makes the other local state, which the search has got from twins_step and which is in the same call, a twin of this
// one, with all of its own. If they part, no more are to be united for this stack, and the search starts again.
void twins_unite(const struct cursor *cursor, int rank, uint32_t local, uint32_t other, uint32_t stack);
// Likewise for whoever receives the first send, of which the other is a variant (variants.h).
void twins_vary(const struct cursor *cursor, uint32_t send, uint32_t other, uint32_t stack);
bool twins_may_unite(struct twins *twins, uint32_t stack);
void twins_never_unite(struct twins *twins, uint32_t stack);

#endif
