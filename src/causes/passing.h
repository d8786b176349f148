// A schedule that passes, followed once more, and what happens on it after it has parted from that of the error.
#ifndef AISLINN_CAUSES_PASSING_H
#define AISLINN_CAUSES_PASSING_H

#include "causes/detour.h"

// It must stay where it was opened.
struct passing {
  const struct scene *scene;
  struct findings unheard;
  struct chronicle chronicle;
  uint32_t last_shared; // up to this one, its events are the scene's
  uint64_t calls_followed;
};

// Says whether it could be followed. It must be closed in any case.
bool passing_open(struct passing *passing, const struct scene *scene, const struct detour *detour);
void passing_close(struct passing *passing);

// Its first pick since the parting with this send, or with this call, of the events that are shared; or NULL.
const struct pick *passing_taker_of(const struct passing *passing, uint32_t send);
const struct pick *passing_pick_at(const struct passing *passing, const struct entry *call);

// A call of its chronicle, which has an event only if the scene shares that.
struct citation passing_cite(const struct passing *passing, uint32_t event);

// Says that the cause has this schedule, and adds a pick to those that show it. The pick may be NULL.
void passing_show(const struct passing *passing, const struct pick *pick, struct cause *cause);

#endif
