// Sizes, bounds, names and attributes of datatypes, and the calls that look a predefined type up.
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/datatypes/contents.h"
#include "mpi/objects/annotated.h"
#include "mpi/objects/attribute.h"

void mpi_type_size(struct datatype *type, struct numbers size) {
  number_set(size, 0, type->size);
}

void mpi_type_extent(struct datatype *type, struct numbers extent) {
  number_set(extent, 0, datatype_extent(type));
}

void mpi_type_lb(struct datatype *type, struct numbers lower) {
  number_set(lower, 0, type->lower);
}

void mpi_type_ub(struct datatype *type, struct numbers upper) {
  number_set(upper, 0, type->upper);
}

void mpi_type_get_extent(struct datatype *type, struct numbers lower, struct numbers extent) {
  mpi_type_lb(type, lower);
  mpi_type_extent(type, extent);
}

void mpi_type_get_true_extent(struct datatype *type, struct numbers lower, struct numbers extent) {
  number_set(lower, 0, type->true_lower);
  number_set(extent, 0, type->true_upper - type->true_lower);
}

void mpi_type_get_name(struct datatype *type, char *name, int *length) {
  annotated_get_name(type, MPI_DATATYPE_NULL, name, length);
}

void mpi_type_set_name(struct datatype *type, const char *name) {
  annotated_set_name(&type->base, name);
}

// Fortran's kinds, with their decimal precision and range.
static const struct fortran_kind {
  int class, precision, range;
  MPI_Datatype type;
} fortran_kinds[] = {
    {MPI_TYPECLASS_INTEGER, 0, 2, MPI_INTEGER1},      {MPI_TYPECLASS_INTEGER, 0, 4, MPI_INTEGER2},
    {MPI_TYPECLASS_INTEGER, 0, 9, MPI_INTEGER4},      {MPI_TYPECLASS_INTEGER, 0, 18, MPI_INTEGER8},
    {MPI_TYPECLASS_INTEGER, 0, 38, MPI_INTEGER16},    {MPI_TYPECLASS_REAL, 6, 37, MPI_REAL4},
    {MPI_TYPECLASS_REAL, 15, 307, MPI_REAL8},         {MPI_TYPECLASS_REAL, 33, 4931, MPI_REAL16},
    {MPI_TYPECLASS_COMPLEX, 6, 37, MPI_COMPLEX8},     {MPI_TYPECLASS_COMPLEX, 15, 307, MPI_COMPLEX16},
    {MPI_TYPECLASS_COMPLEX, 33, 4931, MPI_COMPLEX32}, {0},
};

void mpi_type_match_size(int class, int size, MPI_Datatype *handle) {
  const struct fortran_kind *kind = fortran_kinds;
  while (kind->class && (kind->class != class || datatype_predefined(kind->type)->size != size)) kind++;
  if (!kind->class) reject(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "no datatype of typeclass %d has %d bytes", class, size);
  *handle = kind->type;
}

// These count as predefined, and equal arguments give the same handle.
static struct chosen_type {
  struct chosen_type *next;
  int combiner, precision, range;
  MPI_Datatype handle;
} * chosen_types;

static MPI_Datatype choose(int class, int combiner, int precision, int range) {
  for (const struct chosen_type *each = chosen_types; each; each = each->next)
    if (each->combiner == combiner && each->precision == precision && each->range == range) return each->handle;
  const struct fortran_kind *kind = fortran_kinds;
  while (kind->class && (kind->class != class || kind->precision < precision || kind->range < range)) kind++;
  if (!kind->class || (precision == MPI_UNDEFINED && range == MPI_UNDEFINED))
    reject(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "no datatype has this precision and range");
  struct datatype *type = datatype_new(&(struct block){0, 1, datatype_predefined(kind->type)}, 1, 1, 0);
  MPI_Datatype handle =
      contents_publish(type, combiner, {INTEGERS, NUMBERS(&precision), class != MPI_TYPECLASS_INTEGER}, INTEGER(range));
  type->committed = type->base.object.permanent = true;
  struct chosen_type *chosen = allocate(1, sizeof *chosen);
  *chosen = (struct chosen_type){chosen_types, combiner, precision, range, handle};
  chosen_types = chosen;
  return handle;
}

void mpi_type_create_f90_integer(int range, MPI_Datatype *handle) {
  *handle = choose(MPI_TYPECLASS_INTEGER, MPI_COMBINER_F90_INTEGER, MPI_UNDEFINED, range);
}

void mpi_type_create_f90_real(int precision, int range, MPI_Datatype *handle) {
  *handle = choose(MPI_TYPECLASS_REAL, MPI_COMBINER_F90_REAL, precision, range);
}

void mpi_type_create_f90_complex(int precision, int range, MPI_Datatype *handle) {
  *handle = choose(MPI_TYPECLASS_COMPLEX, MPI_COMBINER_F90_COMPLEX, precision, range);
}

void mpi_type_get_value_index(struct datatype *value, struct datatype *index, MPI_Datatype *handle) {
  *handle = MPI_DATATYPE_NULL;
  for (uintptr_t type = FIRST_PREDEFINED_TYPE; type < FIRST_PREDEFINED_TYPE + PREDEFINED_TYPES; type++) {
    const struct basic_type *pair = basic_type(type);
    if (pair->value == value->base.object.handle && pair->index == index->base.object.handle)
      *handle = (MPI_Datatype)type;
  }
}

void mpi_type_get_attr(struct datatype *type, int number, void *result, int *flag) {
  *flag = attribute_get(&type->base, number, result);
}

ATTRIBUTE_CALLS(type, datatype, HANDLE_DATATYPE, Type)
