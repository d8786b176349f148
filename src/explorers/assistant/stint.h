// One explorer's part in one start of a divided search. It has a model, findings and a graph of its own. The lead is
// such an explorer too.
#ifndef AISLINN_EXPLORERS_ASSISTANT_STINT_H
#define AISLINN_EXPLORERS_ASSISTANT_STINT_H

#include "explorers/post/post.h"
#include "ranks/ranks.h"
#include "tactics/shares.h"

// The lead's stints borrow the strategy of its search, with its hunt. Each assistant hunts on random schedules of its
// own, and goes on with them from stint to stint.
struct hunting {
  struct strategy *given; // or NULL
  struct plans plans;
  uint64_t hunted;
  bool asks_for_rerun;
};

// The lead's end of a COMMAND_BRIEFING. The expansion's model is the judge.
void stint_brief(const struct expansion *first, struct packer *packer);

// From the rest of that.
struct stint *stint_new(struct post *post, struct ranks *ranks, struct hunting *hunting, struct unpacker *briefing);
void stint_free(struct stint *stint);

// Any command but those that begin or end a stint.
void stint_obey(struct stint *stint, enum command command, struct unpacker *letter);
void stint_read(struct stint *stint, uint32_t from, enum peer_letter kind, struct unpacker *letter);

// Expands states for a moment, and writes all letters that are due. False if it must wait for one to go on.
bool stint_work(struct stint *stint);

#endif
