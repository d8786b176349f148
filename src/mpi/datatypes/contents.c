#include "mpi/datatypes/contents.h"

#include "mpi/calls/arguments.h"
#include "mpi/calls/dialect.h"
#include "mpi/calls/implementations.h"

struct contents {
  int combiner;
  int64_t counts[CONTENT_KINDS];
  int64_t values[]; // kind after kind
};

static const struct contents named = {.combiner = MPI_COMBINER_NAMED};

static enum content_kind kind_of(const struct content *argument) {
  bool large = entry_is_large() && argument->kind != DATATYPES && argument->values.width == sizeof(int64_t);
  return large ? LARGE_COUNTS : argument->kind;
}

static const int64_t *values_of(const struct contents *contents, enum content_kind kind) {
  const int64_t *values = contents->values;
  for (enum content_kind earlier = 0; earlier < kind; earlier++) values += contents->counts[earlier];
  return values;
}

static struct datatype *old_type(const struct contents *contents, int64_t index) {
  return (struct datatype *)values_of(contents, DATATYPES)[index];
}

static void clear_with_contents(void *object) {
  struct contents *contents = ((struct datatype *)object)->contents;
  datatype_clear(object);
  for (int64_t i = 0; i < contents->counts[DATATYPES]; i++) object_release(old_type(contents, i));
  guest_free(contents);
}

MPI_Datatype contents_publish_list(struct datatype *type, int combiner, const struct content *arguments) {
  size_t total = 0;
  for (const struct content *each = arguments; each->kind != CONTENT_KINDS; each++) total += each->count;
  struct contents *contents = type->contents = allocate(1, sizeof *contents + total * sizeof *contents->values);
  type->base.object.clear = clear_with_contents;
  contents->combiner = combiner;
  int64_t *next = contents->values;
  for (enum content_kind kind = 0; kind < CONTENT_KINDS; kind++) {
    for (const struct content *each = arguments; each->kind != CONTENT_KINDS; each++) {
      if (kind_of(each) != kind) continue;
      contents->counts[kind] += each->count;
      for (int64_t i = 0; i < each->count; i++) *next++ = number_at(each->values, i);
    }
  }
  for (int64_t i = 0; i < contents->counts[DATATYPES]; i++) object_retain(old_type(contents, i));
  return object_hand_out(type);
}

uint32_t contents_predefined(const struct datatype *type) {
  while (type->contents && type->contents->combiner == MPI_COMBINER_DUP) type = old_type(type->contents, 0);
  return type->base.object.permanent ? type->unit : 0;
}

static const struct contents *contents_of(const struct datatype *type, bool takes_large) {
  if (!type->contents) return &named;
  if (type->contents->counts[LARGE_COUNTS] && !takes_large)
    reject(FINDING_BAD_DATATYPE, MPI_ERR_TYPE, "a datatype with large counts needs %s_c", entry_name());
  return type->contents;
}

static void give_envelope(const struct contents *contents, const struct numbers counts[CONTENT_KINDS], int *combiner) {
  for (enum content_kind kind = 0; kind < CONTENT_KINDS; kind++)
    if (counts[kind].width) number_set(counts[kind], 0, contents->counts[kind]);
  *combiner = contents->combiner;
}

void mpi_type_get_envelope(struct datatype *type, struct numbers integers, struct numbers addresses,
                           struct numbers types, int *combiner) {
  give_envelope(contents_of(type, false), (struct numbers[]){integers, addresses, {0}, types}, combiner);
}

void mpi_type_get_envelope_c(struct datatype *type, struct numbers integers, struct numbers addresses,
                             struct numbers large_counts, struct numbers types, int *combiner) {
  give_envelope(contents_of(type, true), (struct numbers[]){integers, addresses, large_counts, types}, combiner);
}

// The integers end with the order, and those of a distributed array have three lists before that.
static enum meaning meaning_of_integer(const struct contents *contents, int64_t index) {
  if (contents->combiner != MPI_COMBINER_SUBARRAY && contents->combiner != MPI_COMBINER_DARRAY) return MEANING_PLAIN;
  int64_t before_order = contents->counts[INTEGERS] - 1 - index;
  if (!before_order) return MEANING_ORDER;
  if (contents->combiner == MPI_COMBINER_SUBARRAY) return MEANING_PLAIN;
  int64_t dimensions = values_of(contents, INTEGERS)[2];
  if (before_order <= dimensions || before_order > 3 * dimensions) return MEANING_PLAIN;
  return before_order <= 2 * dimensions ? MEANING_DISTRIBUTION_ARGUMENT : MEANING_DISTRIBUTION;
}

static void give_contents(const struct contents *contents, const int64_t room[CONTENT_KINDS],
                          const struct numbers arrays[CONTENT_KINDS]) {
  static const char *const names[][2] = {{"max_integers", "array_of_integers"},
                                         {"max_addresses", "array_of_addresses"},
                                         {"max_large_counts", "array_of_large_counts"},
                                         {"max_datatypes", "array_of_datatypes"}};
  if (contents == &named) reject(FINDING_BAD_DATATYPE, MPI_ERR_TYPE, "a predefined datatype has no contents");
  for (enum content_kind kind = 0; kind < CONTENT_KINDS; kind++) {
    if (room[kind] < contents->counts[kind])
      reject_value(FINDING_BAD_LENGTH, MPI_ERR_ARG, names[kind][0], SHOW_NUMBER, room[kind],
                   "the datatype has %" PRId64, contents->counts[kind]);
    check_array(arrays[kind].items, contents->counts[kind], names[kind][1]);
  }
  for (enum content_kind kind = 0; kind < CONTENT_KINDS; kind++) {
    for (int64_t i = 0; i < contents->counts[kind]; i++) {
      int64_t value = values_of(contents, kind)[i];
      if (kind == DATATYPES) value = (intptr_t)object_hand_out(object_retain(old_type(contents, i)));
      if (kind == INTEGERS) value = dialect_out(current->language, meaning_of_integer(contents, i), value);
      number_set(arrays[kind], i, value);
    }
  }
}

void mpi_type_get_contents(struct datatype *type, int max_integers, int max_addresses, int max_types,
                           struct numbers integers, struct numbers addresses, MPI_Datatype *types) {
  give_contents(contents_of(type, false), (int64_t[]){max_integers, max_addresses, 0, max_types},
                (struct numbers[]){integers, addresses, {0}, NUMBERS(types)});
}

void mpi_type_get_contents_c(struct datatype *type, int64_t max_integers, int64_t max_addresses,
                             int64_t max_large_counts, int64_t max_types, struct numbers integers,
                             struct numbers addresses, struct numbers large_counts, MPI_Datatype *types) {
  give_contents(contents_of(type, true), (int64_t[]){max_integers, max_addresses, max_large_counts, max_types},
                (struct numbers[]){integers, addresses, large_counts, NUMBERS(types)});
}
