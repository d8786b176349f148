#include "model/order/use_names.h"

#include "files/answer.h"
#include "protocol/names.h"

static struct name name_object(const struct model *model, const struct use *use) {
  switch (use->space) {
  case SPACE_MEMORY:
  case SPACE_EPOCHS:
  case SPACE_POINTER: return name_of_number(use->object);
  case SPACE_FILE:
  case SPACE_SIZE:
  case SPACE_LOCK: return files_hash_node(model->files, use->object);
  case SPACE_FOLDER: return files_hash_name(model->files, use->object);
  case SPACE_SHARED: {
    const struct shared_piece *piece = intern_get(&model->lists, use->object).bytes;
    return NAME_OF(name_of_number(piece->window), names_field(model->store, (uint32_t)piece->field));
  }
  }
  UNREACHABLE();
}

static struct name name_ranges(const struct model *model, const struct use *use) {
  struct bytes ranges = intern_get(&model->lists, use->ranges);
  if (use->space != SPACE_FOLDER) return name_of_bytes(ranges.bytes, ranges.size);
  bool has_all = !use->first && use->end == TO_THE_END;
  assert(range_list(ranges).count == 1 && (has_all || use->end == use->first + 1));
  return has_all ? name_of_number(0) : files_hash_name(model->files, (uint32_t)use->first);
}

struct name use_names_of(const struct model *model, uint32_t id) {
  _Static_assert(sizeof(struct use) == 56, "a new member that is an id must be named by what it stands for");
  if (!id) return name_of_list(NULL, 0);
  const struct use *use = intern_get(&model->uses, id).bytes;
  struct use rest = *use;
  rest.first = rest.end = rest.object = rest.ranges = rest.site = rest.stack = 0;
  if (use->mode == USE_UNCERTAIN) rest.rival_stack = 0;
  return NAME_OF(name_of_bytes(&rest, sizeof rest), name_object(model, use), name_ranges(model, use),
                 names_site(model->store, use->site), names_field(model->store, use->stack),
                 names_field(model->store, use->mode == USE_UNCERTAIN ? use->rival_stack : 0));
}

// What tells most uses apart, and costs less than a name.
struct glance {
  uint64_t words[3];
};

static struct glance glance_at(const struct use *use) {
  return (struct glance){{use->space << 16 | use->role << 8 | use->mode,
                          use->space == SPACE_MEMORY || use->space == SPACE_EPOCHS ? use->object : 0,
                          use->space == SPACE_FOLDER ? 0 : use->first}};
}

int use_names_compare(const struct model *model, uint32_t use, uint32_t other) {
  if (use == other) return 0;
  if (!use || !other) return use ? 1 : -1;
  struct glance ours = glance_at(intern_get(&model->uses, use).bytes),
                theirs = glance_at(intern_get(&model->uses, other).bytes);
  for (size_t i = 0; i < sizeof ours.words / sizeof *ours.words; i++)
    if (ours.words[i] != theirs.words[i]) return ours.words[i] < theirs.words[i] ? -1 : 1;
  return name_compare(use_names_of(model, use), use_names_of(model, other));
}

static int compare_ids(const void *left, const void *right, void *model) {
  return use_names_compare(model, *(const uint32_t *)left, *(const uint32_t *)right);
}

void use_names_sort(const struct model *model, words *uses) {
  if (uses->count > 1) qsort_r(uses->items, uses->count, sizeof *uses->items, compare_ids, (void *)model);
}
