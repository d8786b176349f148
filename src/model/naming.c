#include "model/naming.h"

#include "files/answer.h"
#include "model/part_names.h"
#include "model/state/saving.h"

struct naming {
  struct model *model;
  struct part_names *namer;
  name_list parts, rests; // by their word in a state
  struct name words[];    // of the state that is being named
};

struct naming *naming_new(struct model *model) {
  struct naming *naming = alloc_zeroed(1, sizeof *naming + saving_width(model) * sizeof *naming->words);
  naming->model = model;
  naming->namer = part_names_new(model);
  return naming;
}

void naming_free(struct naming *naming) {
  part_names_free(naming->namer);
  free(naming->parts.items);
  free(naming->rests.items);
  free(naming);
}

static struct name name_rest(const struct model *model, uint32_t rest) {
  return NAME_OF(files_hash_changes(model->files, saving_files(rest)), name_of_number(saving_has_halted(rest)));
}

struct name naming_state(struct naming *naming, const uint32_t *state) {
  size_t size = saving_width(naming->model) - 1;
  for (size_t rank = 0; rank < size; rank++)
    naming->words[rank] = name_memoised(&naming->parts, state[rank], part_names_of(naming->namer, state[rank]));
  naming->words[size] = name_memoised(&naming->rests, state[size], name_rest(naming->model, state[size]));
  return name_of_list(naming->words, size + 1);
}
