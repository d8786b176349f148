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
  basis->is_early = true;
}

void basis_free(struct basis *basis) {
  json_decref(basis->lessons);
  samples_free(&basis->samples);
  *basis = (struct basis){0};
}

json_t *basis_next_sample(struct basis *basis, const struct lab *lab) {
  if (!basis->is_early) return samples_next(&basis->samples);
  return draws_next(&basis->draws, lab, basis->lessons, basis->samples.expansion->options.reduction);
}

bool basis_has_all_samples(const struct basis *basis) {
  return !basis->is_early && samples_are_exhaustive(&basis->samples);
}
