#include "explorers/states/judging.h"

#include "explorers/states/telling.h"
#include "ranks/sightings.h"
#include "search/explaining.h"
#include "search/stored.h"

void judging_init(struct judging *judging, const struct lab *lab, uint32_t explorers) {
  *judging = (struct judging){lab, explorers, .told = alloc_zeroed(explorers + 1, sizeof *judging->told)};
  intern_init(&judging->identities);
  packer_init(&judging->schedules, NULL);
}

void judging_free(struct judging *judging) {
  for (uint32_t i = 0; i <= judging->explorers; i++) free(judging->told[i].items);
  free(judging->told);
  free(judging->recurring.items);
  intern_free(&judging->identities);
  packer_free(&judging->schedules);
}

// Following a schedule would adopt a lesson that is to end the stint.
static bool is_over(const struct judging *judging) {
  const struct lab *lab = judging->lab;
  return judging->has_lacked || model_has_learnt(lab->first) || lab->findings->stop || lab->watch->reason;
}

// Says whether it has come to the end.
static bool follow(const struct lab *lab, json_t *stored, enum schedule_end end) {
  size_t known = lab->findings->all.count;
  struct follower follower = follower_that_learns(lab->first, lab->findings, lab->watch);
  bool has_followed = stored_follow_loosely(lab->first, &follower, stored);
  if (has_followed && end == ENDS_IN_LIVELOCK) cursor_raise_livelock(follower.cursor);
  if (known < lab->findings->all.count)
    explaining_findings(lab->first, lab->findings, lab->watch, &follower.done, known);
  follower_free(&follower);
  return has_followed;
}

void judging_follow_schedule(struct judging *judging, struct unpacker *letter) {
  enum schedule_end end = unpack_word(letter);
  const char *text = unpack_text(letter);
  json_t *stored = alloc_checked(json_loads(text, 0, NULL));
  if (judging->keeps_schedules) {
    pack_word(&judging->schedules, end);
    pack_text(&judging->schedules, text);
    judging->schedule_count++;
  }
  bool has_followed = !is_over(judging) && follow(judging->lab, stored, end);
  judging->has_doubt |= end == ENDS_IN_LIVELOCK && !has_followed && !is_over(judging);
  judging->has_lacked |= end == ENDS_IN_LACK;
  json_decref(stored);
}

static uint32_t find_told(const struct judging *judging, uint32_t id) {
  struct word_list told = intern_words(&judging->identities, id);
  words identity = {0};
  for (size_t i = 0; i < told.count; i++) array_push(&identity, told.items[i]);
  uint32_t found = findings_identified(judging->lab->findings, &identity);
  free(identity.items);
  return found;
}

// Without twins, the ranks of a livelock may be at other places of their loops.
uint32_t judging_finding(struct judging *judging, uint32_t explorer, uint32_t index) {
  assert(index < judging->told[explorer].count);
  uint32_t id = judging->told[explorer].items[index], found = find_told(judging, id);
  bool is_livelock = findings_identity_kind(intern_words(&judging->identities, id)) == FINDING_LIVELOCK;
  judging->has_doubt |= found == NO_FINDING && !is_livelock && !is_over(judging);
  return found;
}

void judging_note_finding(struct judging *judging, uint32_t from, struct unpacker *letter) {
  bool has_told_schedule = unpack_word(letter);
  words identity = {0};
  for (uint32_t i = 0, count = unpack_word(letter); i < count; i++)
    array_push(&identity, i ? unpack_field(letter) : unpack_word(letter));
  uint32_t id = intern_add_words(&judging->identities, identity.items, identity.count);
  array_push(&judging->told[from], id);
  if (has_told_schedule || from < judging->explorers) array_push(&judging->recurring, id);
  free(identity.items);
  if (has_told_schedule) judging_finding(judging, from, (uint32_t)judging->told[from].count - 1);
}

void judging_confirm_all(struct judging *judging) {
  for (uint32_t explorer = 0; explorer < judging->explorers; explorer++)
    for (uint32_t i = 0; i < judging->told[explorer].count; i++) judging_finding(judging, explorer, i);
}

void judging_note_undecided(struct judging *judging, struct unpacker *letter) {
  char *reason = alloc_format("%s", unpack_text(letter));
  findings_undecided(judging->lab->findings, reason, sightings_unpack_bound(letter).where);
}

void judging_bequeath(const struct judging *judging, struct packer *packer) {
  const struct findings *findings = judging->lab->findings;
  assert(judging->keeps_schedules);
  pack_word(packer, judging->schedule_count);
  array_each(word, &judging->schedules.out) pack_word(packer, *word);
  pack_word(packer, (uint32_t)findings->all.count);
  bool *was_told = alloc_zeroed(findings->all.count, sizeof *was_told);
  array_each(id, &judging->recurring) {
    uint32_t found = find_told(judging, *id);
    if (found != NO_FINDING) was_told[found] = true;
  }
  for (uint32_t i = 0; i < findings->all.count; i++) telling_pack_finding(packer, findings, i, was_told[i]);
  free(was_told);
  pack_word(packer, (uint32_t)findings->bounds.all.count);
  array_each(bound, &findings->bounds.all) sightings_pack_bound(packer, *bound);
  pack_word(packer, findings->undecided != NULL);
  if (findings->undecided) telling_pack_undecided(packer, findings);
}

void judging_inherit(struct judging *judging, struct unpacker *unpacker) {
  for (uint32_t left = unpack_word(unpacker); left; left--) judging_follow_schedule(judging, unpacker);
  for (uint32_t left = unpack_word(unpacker); left; left--) judging_note_finding(judging, judging->explorers, unpacker);
  for (uint32_t left = unpack_word(unpacker); left; left--)
    findings_take_bound(judging->lab->findings, sightings_unpack_bound(unpacker));
  if (unpack_word(unpacker)) judging_note_undecided(judging, unpacker);
}
