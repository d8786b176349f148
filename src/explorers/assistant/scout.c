#include "explorers/assistant/scout.h"

#include "model/briefing.h"
#include "platforms/walk.h"
#include "ranks/shipping.h"
#include "ranks/sightings.h"

enum { MEMORY_SHARES = 8 }; // it keeps to one of the limit, and so does what it sends

struct scout {
  struct post *post;
  struct ranks *ranks;
  struct model *model;
  bool reduces;
  struct sightings sightings;
};

void scout_brief(const struct lab *lab, struct rules rules, bool reduces, struct packer *packer) {
  struct model *model = model_new_beside(lab->first, rules, lab->ranks);
  json_t *lessons = model_lessons(lab->first);
  model_adopt_lessons(model, lessons);
  pack_word(packer, reduces);
  briefing_pack(model, packer);
  json_decref(lessons);
  model_free(model);
}

struct scout *scout_new(struct post *post, struct ranks *ranks, struct unpacker *briefing) {
  struct scout *scout = alloc_zeroed(1, sizeof *scout);
  *scout = (struct scout){post, ranks, .reduces = unpack_word(briefing)};
  scout->model = briefing_unpack(briefing, ranks, ranks->places);
  return scout;
}

void scout_free(struct scout *scout) {
  if (scout) model_free(scout->model);
  free(scout);
}

static void send_steps(struct scout *scout, bool is_last) {
  struct ranks *ranks = scout->ranks;
  struct packer *packer = post_tidings(scout->post, TIDINGS_STEPS);
  sightings_pack(&scout->sightings, ranks, packer);
  pack_word(packer, is_last);
  pack_word(packer, (uint32_t)ranks->new_steps.count);
  array_each(from, &ranks->new_steps) shipping_pack_origin(ranks, packer, *from);
  ranks->new_steps.count = 0;
  post_flush(scout->post, 0);
}

uint32_t scout_unpack_steps(struct ranks *ranks, struct unpacker *letter, bool *is_last) {
  sightings_unpack(&(struct sightings){0}, ranks, letter);
  *is_last = unpack_word(letter);
  uint32_t count = unpack_word(letter);
  for (uint32_t i = 0; i < count; i++) shipping_unpack_step(ranks, letter);
  return count;
}

// A move may have many long steps, and on a contrary platform one may never end.
static void heed_lead(void *context) {
  struct scout *scout = context;
  struct links *links = scout->post->links;
  send_steps(scout, false);
  if (links_have_message(links, LEAD) || links->lost != NOBODY)
    watch_stop(scout->ranks->pool.watch, alloc_format("the lead has called"));
}

static uint32_t choose_plainly(void *context, const struct walk *walk) {
  (void)context;
  (void)walk;
  return 0;
}

static void go(struct scout *scout, struct walk *walk) {
  const struct watch *watch = scout->ranks->pool.watch;
  uint64_t most_sent = watch->memory_limit ? scout->post->links->bytes_sent + watch->memory_limit : UINT64_MAX;
  while (scout->post->links->bytes_sent < most_sent && !watch->reason) {
    enum walk_status status = walk_move(walk, choose_plainly, NULL);
    send_steps(scout, false);
    if (status == WALK_GOES_ON) continue;
    if (!model_has_learnt(walk->run.model)) return;
    model_adopt(walk->run.model);
    walk_restart(walk);
  }
}

void scout_run(struct scout *scout) {
  struct ranks *ranks = scout->ranks;
  struct watch *watch = ranks->pool.watch;
  uint64_t memory_limit = watch->memory_limit;
  watch->memory_limit /= MEMORY_SHARES;
  watch->on_tick = heed_lead;
  watch->context = scout;
  ranks->notes_new_steps = true;
  struct findings findings;
  struct walk walk;
  ranks_begin_findings(ranks, (struct finding_policy){.keep_going = true}, &findings);
  walk_open(&walk, &(struct lab){scout->model, ranks, watch, &findings}, model_lessons(scout->model), scout->reduces,
            true);
  go(scout, &walk);
  send_steps(scout, true);
  walk_close(&walk);
  findings_free(&findings);
  ranks->notes_new_steps = false;
  watch->on_tick = NULL;
  watch->memory_limit = memory_limit;
  watch_start(watch);
  scout_free(scout);
}
