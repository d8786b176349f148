#include "mpi/buffers/external32.h"

#include <string.h>

// One real number or integer; a complex number is two.
union number {
  unsigned char bytes[16];
  long double extended;
  __float128 quadruple;
};

struct format {
  size_t width, external_width;
  bool is_signed, is_extended;
};

static struct format format_of(uint32_t type) {
  const struct basic_type *basic = basic_type(type);
  size_t halves = basic->family == FAMILY_COMPLEX ? 2 : 1;
  return (struct format){basic->width / halves, basic->external_width / halves, basic_type_class(type) == NUMBER_SIGNED,
                         basic->representation == AS_F80};
}

int64_t external32_size(const struct datatype *type) {
  if (type->basic) return type->elements * basic_type(type->basic)->external_width;
  int64_t size = 0;
  for (size_t i = 0; i < type->block_count; i++) size += type->blocks[i].count * external32_size(type->blocks[i].type);
  return size * type->repeats;
}

static bool pack_run(void *context, struct run run) {
  unsigned char **packed = context;
  struct format format = format_of(run.basic);
  for (size_t offset = 0; offset < run.size; offset += format.width) {
    union number number = {0};
    memcpy(number.bytes, run.address + offset, format.width);
    if (format.is_extended) number.quadruple = number.extended;
    for (size_t i = format.external_width; i--;) *(*packed)++ = number.bytes[i];
  }
  return true;
}

void external32_pack(const struct buffer *buffer, void *packed) {
  buffer_walk_elements(buffer, pack_run, &(unsigned char *){packed});
}

static bool unpack_run(void *context, struct run run) {
  const unsigned char **packed = context;
  struct format format = format_of(run.basic);
  for (size_t offset = 0; offset < run.size; offset += format.width) {
    union number number;
    memset(&number, format.is_signed && **packed > SCHAR_MAX ? UCHAR_MAX : 0, sizeof number);
    for (size_t i = format.external_width; i--;) number.bytes[i] = *(*packed)++;
    if (format.is_extended) number.extended = number.quadruple;
    memcpy(run.address + offset, number.bytes, format.width);
  }
  return true;
}

void external32_unpack(const struct buffer *buffer, const void *packed) {
  buffer_walk_elements(buffer, unpack_run, &(const unsigned char *){packed});
}
