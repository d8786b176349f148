#include "model/model.h"

#include "files/files.h"
#include "model/collectives/routes.h"
#include "model/files/file_users.h"
#include "model/polling/loops.h"
#include "model/polling/spin.h"
#include "model/requests/wide.h"
#include "model/state/lessons.h"
#include "model/state/saving.h"
#include "model/twins/twins.h"
#include "model/windows/flags.h"

static struct model *make(struct model_options options, struct store *store, struct ranks *ranks, struct places *places,
                          const struct files *beside) {
  struct model *model = alloc_zeroed(1, sizeof *model);
  *model = (struct model){options, store, ranks, .places = places};
  intern_init(&model->parts);
  intern_init(&model->clocks);
  intern_init(&model->uses);
  intern_init(&model->lists);
  images_init(&model->images);
  model->lessons = lessons_new();
  model->routes = routes_new();
  model->loops = loops_new(ranks);
  model->spins = spins_new();
  model->flags = flags_new();
  model->twins = twins_new();
  model->wide = wide_new();
  model->files = files_new(store, &model->images, beside);
  model->file_users = file_users_new();
  return model;
}

struct model *model_new(struct model_options options, struct store *store, struct ranks *ranks, struct places *places) {
  return make(options, store, ranks, places, NULL);
}

struct model *model_new_beside(const struct model *first, struct rules rules, struct ranks *ranks) {
  struct model_options options = first->options;
  options.restates_rules = first->options.restates_rules || memcmp(&rules, &options.rules, sizeof rules) != 0;
  options.rules = rules;
  options.cuts_spins = false;
  return make(options, first->store, ranks, first->places, first->files);
}

void model_free(struct model *model) {
  file_users_free(model->file_users);
  files_free(model->files);
  wide_free(model->wide);
  twins_free(model->twins);
  flags_free(model->flags);
  spins_free(model->spins);
  loops_free(model->loops);
  routes_free(model->routes);
  lessons_free(model->lessons);
  images_free(&model->images);
  intern_free(&model->lists);
  intern_free(&model->uses);
  intern_free(&model->clocks);
  intern_free(&model->parts);
  free(model);
}

const struct rules *model_rules(const struct model *model) {
  return &model->options.rules;
}

const struct model_options *model_options(const struct model *model) {
  return &model->options;
}

size_t model_width(const struct model *model) {
  return saving_width(model);
}

bool model_has_learnt(const struct model *model) {
  return lessons_are_new(model->lessons) || twins_need_restart(model->twins);
}

void model_adopt(struct model *model) {
  lessons_adopt(model->lessons);
  model->features = 0;
  if (!twins_have_begun(model->twins)) return;
  twins_restart(model->twins);
  model->serves = model->could_serve && !twins_are_resting(model->twins);
  model->relies_on_tags = 0;
  loops_free(model->loops); // what these have peeked at must be run on the new twins
  spins_free(model->spins);
  model->loops = loops_new(model->ranks);
  model->spins = spins_new();
}

void model_begin_twins(struct model *model) {
  twins_begin(model->twins);
}

void model_cut_spins(struct model *model) {
  model->options.cuts_spins = true;
}

struct twinning model_twinning(const struct model *model) {
  const struct twins *twins = model->twins;
  return (struct twinning){twins_have_begun(twins), twins_have_overflowed(twins), twins_were_cut(twins),
                           model->wants_answer_slots};
}

json_t *model_write_files(const struct model *model, int folder) {
  return model->has_ending ? files_export(model->files, model->final_files, folder) : json_object();
}

json_t *model_lessons(const struct model *model) {
  return lessons_write(model->lessons);
}

bool model_adopt_lessons(struct model *model, const json_t *lessons) {
  return lessons_read(model->lessons, lessons);
}
