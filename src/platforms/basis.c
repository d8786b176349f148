#include "platforms/basis.h"

enum { GROWTH = 2 }; // what a search is taken to grow by after an early basis

void basis_take(struct basis *basis, const struct lab *lab, const struct search *search) {
  assert(!basis->lessons && !search->is_divided);
  *basis = (struct basis){model_lessons(lab->first), lab_work(lab), search->expansion.graph.edges.count,
                          .samples = samples_of(search)};
  basis->choices = samples_choices(&basis->samples);
}

void basis_take_early(struct basis *basis, const struct lab *lab, const struct search *search) {
  basis_take(basis, lab, search);
  basis->work *= GROWTH;
  basis->edges *= GROWTH;
  basis->early_samples = json_array();
  for (json_t *sample; (sample = samples_next(&basis->samples));) json_array_append_new(basis->early_samples, sample);
}

void basis_free(struct basis *basis) {
  json_decref(basis->lessons);
  json_decref(basis->early_samples);
  samples_free(&basis->samples);
  *basis = (struct basis){0};
}

json_t *basis_next_sample(struct basis *basis) {
  if (!basis->early_samples) return samples_next(&basis->samples);
  json_t *sample = json_incref(json_array_get(basis->early_samples, 0));
  json_array_remove(basis->early_samples, 0);
  return sample;
}

bool basis_has_all_samples(const struct basis *basis) {
  return !basis->early_samples && samples_are_exhaustive(&basis->samples);
}
