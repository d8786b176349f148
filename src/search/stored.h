// Schedules as a report holds them: the lessons, and a `path` of what was decided, with the numbers of rounds between.
// Reports of edition 1 have `moves` instead, with the index of each choice. See docs/report-format.md.
#ifndef AISLINN_SEARCH_STORED_H
#define AISLINN_SEARCH_STORED_H

#include "search/schedule.h"

// For a schedule that the search has taken. `heard` are the search's findings, which this leaves alone.
json_t *stored_write(struct model *model, const struct findings *heard, const schedule *moves);

// For one that other twins may have led along. NULL if this model doesn't have its moves.
json_t *stored_write_if_fits(struct model *model, const struct findings *heard, const schedule *moves);

// Follows it, with a new follower of a new model, and judges its end. False if it is damaged, or doesn't fit the
// program.
bool stored_follow(struct model *model, struct follower *follower, json_t *stored);

// For a schedule of a model in which polls were parked or cut differently: adds the nos that the follower needs.
bool stored_follow_loosely(struct model *model, struct follower *follower, json_t *stored);

#endif
