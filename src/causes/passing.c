#include "causes/passing.h"

bool passing_open(struct passing *passing, const struct scene *scene, const struct detour *detour) {
  *passing = (struct passing){scene, .calls_followed = detour->calls_followed};
  findings_init_beside(&passing->unheard, scene->run.findings.policy, &scene->run.findings);
  struct follower follower = follower_new(scene->run.model, &passing->unheard, scene->lab->watch);
  cursor_observe(follower.cursor, chronicle_begin(&passing->chronicle, &passing->unheard));
  const struct move *moves = detour->moves.items;
  bool followed = follower_follow(&follower, moves, detour->parting);
  passing->last_shared = passing->chronicle.trace.last_id;
  followed = followed && follower_follow(&follower, moves + detour->parting, detour->moves.count - detour->parting);
  follower_free(&follower);
  return followed && !findings_have_error(&passing->unheard);
}

void passing_close(struct passing *passing) {
  chronicle_free(&passing->chronicle);
  findings_free(&passing->unheard);
}

const struct pick *passing_taker_of(const struct passing *passing, uint32_t send) {
  array_each(pick, &passing->chronicle.picks) {
    if (pick->event > passing->last_shared && pick->send == send) return pick;
  }
  return NULL;
}

// A poll may have to be made again, and is then another call from the same place.
const struct pick *passing_pick_at(const struct passing *passing, const struct entry *call) {
  const struct pick *later = NULL;
  array_each(pick, &passing->chronicle.picks) {
    if (pick->event <= passing->last_shared) continue;
    const struct entry *own = chronicle_find(&passing->chronicle, pick->call);
    if (!own || own->rank != call->rank || own->place != call->place) continue;
    if (own->ordinal == call->ordinal) return pick;
    if (!later && pick->call > passing->last_shared) later = pick;
  }
  return later;
}

struct citation passing_cite(const struct passing *passing, uint32_t event) {
  struct citation citation = entry_cite(chronicle_find(&passing->chronicle, event));
  if (event > passing->last_shared) citation.event = 0;
  return citation;
}

void passing_show(const struct passing *passing, const struct pick *pick, struct cause *cause) {
  cause->passes = true;
  cause->calls_followed = passing->calls_followed;
  if (!pick || !chronicle_find(&passing->chronicle, pick->call)) return;
  array_push(&cause->sequels, {passing_cite(passing, pick->call), passing_cite(passing, pick->send),
                               pick->send ? NULL : alloc_format("%s", pick->choice)});
}
