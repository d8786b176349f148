// What MPI allows between ranks. A model has the tables that all states share, and a cursor (cursor.h) moves through
// them. See docs/semantics.md.
#ifndef AISLINN_MODEL_MODEL_H
#define AISLINN_MODEL_MODEL_H

#include <jansson.h>

#include "model/state/options.h"

struct model;
struct places;
struct ranks;
struct store;

struct model *model_new(struct model_options options, struct store *store, struct ranks *ranks, struct places *places);

// For the same program under other rules. It shares standard input with the first, which must outlive it.
struct model *model_new_beside(const struct model *first, struct rules rules, struct ranks *ranks);
void model_free(struct model *model);

const struct rules *model_rules(const struct model *model);

const struct model_options *model_options(const struct model *model);

// A saved state is this many words: one for each rank, and one for the rest. Equal states are equal words.
size_t model_width(const struct model *model);

// Whether the model has found that it left out schedules. Then the search must have it adopt that, and start again.
bool model_has_learnt(const struct model *model);
void model_adopt(struct model *model);

// From the next start on, it lets one local state stand for others that behave alike (twins/twins.h). That is a lesson.
void model_begin_twins(struct model *model);

// Lets it bound the twins of a spin that counts its tries. An error may then be none.
void model_cut_spins(struct model *model);

struct twinning {
  bool has_begun, has_overflowed, was_cut;
  bool wants_answer_slots; // which is a rule
};

struct twinning model_twinning(const struct model *model);

// Writes the files of the first schedule on which all ranks have ended, as files/export.h says. Without such a
// schedule, the result is empty.
json_t *model_write_files(const struct model *model, int folder);

// What has been adopted, which a replay must know too. Adopting fails if they are damaged.
json_t *model_lessons(const struct model *model);
bool model_adopt_lessons(struct model *model, const json_t *lessons);

#endif
