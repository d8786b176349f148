// That module sets MPI_SUBARRAYS_SUPPORTED, so an array section with gaps is a valid buffer even for a nonblocking
// call. Where the buffer has one count and one datatype, a datatype of the section takes their place. Other sections
// are copied, if the call is done with them when it returns.
#include "mpi/bindings/descriptors.h"

#include <stdlib.h>
#include <string.h>

#include "mpi/bindings/marshal.h"

struct descriptor {
  char *base;
  size_t offset, element_size;
  int version;
  signed char rank, type;
  short attribute;
  ptrdiff_t span; // the bytes of a stride of 1
  struct dimension {
    ptrdiff_t stride, lower, upper;
  } dimensions[];
};

// What stands for a section during the call.
struct substitute {
  const struct descriptor *section;
  char *copy;
  bool has_datatype;
  MPI_Fint datatype;
};

void pmpi_type_get_extent_f08_(const MPI_Fint *type, MPI_Aint *lower, MPI_Aint *extent, MPI_Fint *ierror);
void pmpi_type_create_hindexed_block_f08_(const int *count, const int *length, const MPI_Aint *displacements,
                                          const MPI_Fint *old, MPI_Fint *type, MPI_Fint *ierror);
void pmpi_type_commit_f08_(MPI_Fint *type, MPI_Fint *ierror);
void pmpi_type_free_f08_(MPI_Fint *type, MPI_Fint *ierror);

static ptrdiff_t extent_of(const struct dimension *dimension) {
  return dimension->upper < dimension->lower ? 0 : dimension->upper - dimension->lower + 1;
}

// 0 for an array of assumed size too, which has no gaps.
static ptrdiff_t elements_of(const struct descriptor *array) {
  ptrdiff_t elements = 1;
  for (int i = 0; i < array->rank; i++) elements *= extent_of(&array->dimensions[i]);
  return elements;
}

// gfortran sets the span only where it may differ from the size of an element.
static ptrdiff_t step_of(const struct descriptor *array, int dimension) {
  return array->dimensions[dimension].stride * (array->span > 0 ? array->span : (ptrdiff_t)array->element_size);
}

static bool has_gaps(const struct descriptor *array) {
  if (!array->base || !elements_of(array)) return false;
  ptrdiff_t bytes = (ptrdiff_t)array->element_size;
  for (int i = 0; i < array->rank; i++) {
    if (extent_of(&array->dimensions[i]) > 1 && step_of(array, i) != bytes) return true;
    bytes *= extent_of(&array->dimensions[i]);
  }
  return false;
}

static ptrdiff_t displacement_of(const struct descriptor *array, ptrdiff_t element) {
  ptrdiff_t displacement = 0;
  for (int i = 0; i < array->rank; i++) {
    ptrdiff_t extent = extent_of(&array->dimensions[i]);
    assert(extent > 0);
    displacement += element % extent * step_of(array, i);
    element /= extent;
  }
  return displacement;
}

static bool is_named(int function, int parameter, const char *name) {
  return !strcmp(function_rows[function].parameters[parameter].name, name);
}

// The buffers of most collectives have a block for each rank, and those of reductions need a predefined datatype.
static bool has_own_datatype(int function, int buffer) {
  const struct binding *binding = &bindings[function];
  return buffer + 2 < binding->count && binding->conversions[buffer + 1].passing == PASS_VALUE &&
         binding->conversions[buffer + 2].meaning == MEANING_DATATYPE &&
         (is_named(function, buffer, "buf") || is_named(function, buffer, "buffer") ||
          is_named(function, buffer, "origin_addr") || is_named(function, buffer, "result_addr"));
}

static bool outlasts_call(int function, int buffer) {
  for (int i = 0; i < bindings[function].count; i++) {
    enum meaning meaning = bindings[function].conversions[i].meaning;
    if (meaning == MEANING_REQUEST || meaning == MEANING_WIN) return true;
  }
  return !has_own_datatype(function, buffer) &&
         (is_named(function, buffer, "buffer") || is_named(function, buffer, "base"));
}

// Fails unless the items fill whole elements, and the section has that many.
static bool make_datatype(struct substitute *substitute, int64_t count, const MPI_Fint *old) {
  const struct descriptor *section = substitute->section;
  MPI_Aint lower, extent = 0;
  pmpi_type_get_extent_f08_(old, &lower, &extent, NULL);
  if (extent <= 0 || !section->element_size || section->element_size % extent) return false;
  int length = (int)(section->element_size / extent);
  if (count % length || count / length > elements_of(section) || count / length > INT_MAX) return false;
  int blocks = (int)(count / length);
  MPI_Aint *displacements = allocate(blocks, sizeof *displacements);
  for (int i = 0; i < blocks; i++) displacements[i] = displacement_of(section, i);
  pmpi_type_create_hindexed_block_f08_(&blocks, &length, displacements, old, &substitute->datatype, NULL);
  pmpi_type_commit_f08_(&substitute->datatype, NULL);
  guest_free(displacements);
  return substitute->has_datatype = true;
}

// On the program's heap, where a buffer has its bounds.
static char *copy_of(const struct descriptor *section) {
  size_t size = section->element_size;
  char *copy = malloc(elements_of(section) * size);
  if (!copy) entry_undecided("the MPI library ran out of memory for the copy of an array section");
  for (ptrdiff_t i = 0; i < elements_of(section); i++)
    memcpy(copy + i * size, section->base + displacement_of(section, i), size);
  return copy;
}

static void unwrap(struct substitute *substitute, int function, int buffer, intptr_t *words) {
  static const int64_t one = 1;
  const struct descriptor *array = substitute->section = (const struct descriptor *)words[buffer];
  words[buffer] = (intptr_t)array->base;
  if (!has_gaps(array) || is_named(function, buffer, "location")) return;
  if (has_own_datatype(function, buffer)) {
    size_t width = bindings[function].conversions[buffer + 1].fortran_width;
    int64_t count = number_at((struct numbers){(void *)words[buffer + 1], width}, 0);
    if (count <= 0) return;
    if (make_datatype(substitute, count, (const MPI_Fint *)words[buffer + 2])) {
      words[buffer + 1] = (intptr_t)&one;
      words[buffer + 2] = (intptr_t)&substitute->datatype;
      return;
    }
  }
  if (outlasts_call(function, buffer))
    entry_undecided("an array section with gaps isn't supported as this call's buffer: pass a contiguous array");
  words[buffer] = (intptr_t)(substitute->copy = copy_of(array));
}

static void release(struct substitute *substitute, bool is_written) {
  if (substitute->has_datatype) pmpi_type_free_f08_(&substitute->datatype, NULL);
  if (!substitute->copy) return;
  const struct descriptor *section = substitute->section;
  size_t size = section->element_size;
  for (ptrdiff_t i = 0; is_written && i < elements_of(section); i++) {
    char *element = section->base + displacement_of(section, i);
    if (memcmp(element, substitute->copy + i * size, size) != 0) memcpy(element, substitute->copy + i * size, size);
  }
  free(substitute->copy);
}

int descriptors_marshal(int function, intptr_t *words, const char *frame) {
  const struct binding *binding = &bindings[function];
  struct substitute substitutes[MOST_PARAMETERS] = {0};
  for (int i = 0; i < binding->count; i++) {
    const struct conversion *conversion = &binding->conversions[i];
    assert(!conversion->is_absent);
    if (conversion->meaning == MEANING_BUFFER && conversion->passing == PASS_ADDRESS)
      unwrap(&substitutes[i], function, i, words);
  }
  int code = marshal(function, LANGUAGE_F08, words, frame);
  for (int i = 0; i < binding->count; i++) release(&substitutes[i], binding->conversions[i].direction & DIRECTION_OUT);
  return code;
}
