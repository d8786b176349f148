// Tells the lead what an explorer has come upon. Its own findings count for nothing, since another explorer may yet
// part the twins that they rest on. So it sends the schedule, which the judge follows (judging.h).
#ifndef AISLINN_EXPLORERS_STATES_TELLING_H
#define AISLINN_EXPLORERS_STATES_TELLING_H

#include "explorers/post/post.h"
#include "search/expansion.h"

// What a schedule ends in, besides its findings.
enum schedule_end { ENDS_PLAINLY, ENDS_IN_LIVELOCK, ENDS_IN_LACK };

struct telling {
  struct post *post;
  struct expansion *expansion;
  enum schedule_end ends; // the next schedule

  // What has been told.
  size_t findings, bounds, knowledge;
  uint64_t insights;
  bool undecided;
};

void telling_init(struct telling *telling, struct post *post, struct expansion *expansion);

// As in struct division.
void telling_of_move(struct telling *telling, uint32_t state, const struct move *move);

// For findings that have come with their schedules.
void telling_of_hunt(struct telling *telling);

// For moves of which another explorer has told.
void telling_pass_over(struct telling *telling);

// All that needs no schedule.
void telling_of_the_rest(struct telling *telling);

// The letters TIDINGS_FINDING and TIDINGS_UNDECIDED.
void telling_pack_finding(struct packer *packer, const struct findings *findings, uint32_t index,
                          bool has_told_schedule);
void telling_pack_undecided(struct packer *packer, const struct findings *findings);

#endif
