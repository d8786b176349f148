// Each mixed type in the tree gives one stretch of terms, however often it occurs there.
#include "mpi/datatypes/type_signature.h"

#include "mpi/calls/entry.h"
#include "mpi/datatypes/datatype.h"

struct builder {
  struct datatype **types; // the mixed ones, each after its parts; a type's `visit` is its index plus 1
  struct term *wholes;     // for each of them
  struct term *terms;
  size_t type_count, term_count;
};

static void count_mixed(struct builder *builder, struct datatype *type) {
  if (type->basic || type->visit) return;
  for (size_t i = 0; i < type->block_count; i++) count_mixed(builder, type->blocks[i].type);
  type->visit = ++builder->type_count;
  builder->term_count += type->block_count;
}

static void list_mixed(struct builder *builder, struct datatype *type) {
  if (type->basic || builder->types[type->visit - 1]) return;
  builder->types[type->visit - 1] = type;
  for (size_t i = 0; i < type->block_count; i++) list_mixed(builder, type->blocks[i].type);
}

static struct term uniform_term(const struct datatype *type, int64_t count) {
  return (struct term){count * type->elements, basic_type(type->basic)->width, .elements = 1, .first = type->basic};
}

static struct term term_of(const struct builder *builder, const struct datatype *type, int64_t count) {
  if (type->basic) return uniform_term(type, count);
  struct term term = builder->wholes[type->visit - 1];
  term.count *= count;
  return term;
}

static struct term add_stretch(struct builder *builder, const struct datatype *type) {
  struct term *first = builder->terms + builder->term_count, *end = first;
  for (const struct block *block = type->blocks; block < type->blocks + type->block_count; block++) {
    struct term term = term_of(builder, block->type, block->count);
    if (end > first && end[-1].first == term.first && end[-1].length == term.length)
      end[-1].count += term.count;
    else
      *end++ = term;
  }
  struct term whole = *first;
  if (end - first > 1) {
    whole = signature_group(builder->terms, builder->term_count, end - first);
    builder->term_count += end - first;
  }
  whole.count *= type->repeats;
  return whole;
}

SIDE_PATH static struct signature mixed_signature(const struct buffer *buffer) {
  struct builder builder = {0};
  count_mixed(&builder, buffer->type);
  builder.types = temporary(builder.type_count, sizeof *builder.types);
  builder.wholes = temporary(builder.type_count, sizeof *builder.wholes);
  builder.terms = temporary(builder.term_count + 1, sizeof *builder.terms);
  builder.term_count = 0;
  list_mixed(&builder, buffer->type);
  for (size_t i = 0; i < builder.type_count; i++) builder.wholes[i] = add_stretch(&builder, builder.types[i]);
  builder.terms[builder.term_count++] = term_of(&builder, buffer->type, buffer->count);
  for (size_t i = 0; i < builder.type_count; i++) builder.types[i]->visit = 0;
  return (struct signature){builder.terms, builder.term_count * sizeof *builder.terms};
}

struct signature type_signature(const struct buffer *buffer, struct term *single) {
  if (!buffer->count || !buffer->type->size) return (struct signature){single, 0};
  if (!buffer->type->basic) return mixed_signature(buffer);
  *single = uniform_term(buffer->type, buffer->count);
  return (struct signature){single, sizeof *single};
}

void type_signature_field(const struct buffer *buffer) {
  struct term single;
  struct signature signature = type_signature(buffer, &single);
  guest_field(signature.bytes, signature.size);
}
