#include "mpi/files/datarep.h"

#include <string.h>

#include "mpi/buffers/external32.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/dialect.h"
#include "mpi/calls/implementations.h"

struct datarep {
  const struct datarep *next;
  const char *name;
  void *read, *write, *extent; // the program's callbacks
  void *state;
  enum language language;
  bool is_large;
};

static const struct datarep native = {.name = "native"}, internal = {&native, .name = "internal"},
                            external32 = {&internal, .name = "external32"};
static const struct datarep *registered = &external32;

const struct datarep *datarep_native(void) {
  return &native;
}

static const struct datarep *find(const char *name) {
  const struct datarep *each = registered;
  while (each && strcmp(each->name, name) != 0) each = each->next;
  return each;
}

const struct datarep *check_datarep(const char *name) {
  if (find(name)) return find(name);
  reject(FINDING_BAD_VIEW, MPI_ERR_UNSUPPORTED_DATAREP,
         "datarep is '%.100s', but it must be 'native', 'internal', 'external32' or registered", name);
}

const char *datarep_name(const struct datarep *datarep) {
  return datarep->name;
}

bool datarep_converts(const struct datarep *datarep) {
  return datarep != &native && datarep != &internal;
}

static int64_t width_in_file(const struct datarep *datarep, uint32_t basic) {
  if (!datarep_converts(datarep)) return basic_type(basic)->width;
  if (datarep == &external32) return basic_type(basic)->external_width;
  intptr_t handle = dialect_out(datarep->language, MEANING_DATATYPE, basic);
  MPI_Aint width = 0;
  int code = MPI_SUCCESS;
  struct entry *entry = entry_suspend();
  if (datarep->language == LANGUAGE_C)
    code = ((int (*)(intptr_t, MPI_Aint *, void *))datarep->extent)(handle, &width, datarep->state);
  else
    ((void (*)(void *, MPI_Aint *, void *, int *))datarep->extent)(&handle, &width, datarep->state, &code);
  entry_resume(entry);
  if (code != MPI_SUCCESS || width <= 0)
    reject(FINDING_CALLBACK_FAILED, MPI_ERR_CONVERSION, "the extent function of '%s' gives no extent for %s",
           datarep->name, SHOWN_HANDLE((uintptr_t)basic));
  return width;
}

int64_t datarep_size(const struct datarep *datarep, const struct datatype *type) {
  if (!datarep_converts(datarep)) return type->size;
  if (type->basic) return checked_product(type->elements, width_in_file(datarep, type->basic));
  int64_t size = 0;
  for (const struct block *block = type->blocks; block < type->blocks + type->block_count; block++)
    size = checked_sum(size, checked_product(block->count, datarep_size(datarep, block->type)));
  return checked_product(size, type->repeats);
}

static bool keeps_widths(const struct datarep *datarep, const struct datatype *type) {
  if (type->basic) return width_in_file(datarep, type->basic) == basic_type(type->basic)->width;
  for (size_t i = 0; i < type->block_count; i++)
    if (!keeps_widths(datarep, type->blocks[i].type)) return false;
  return true;
}

// Displacements that count items follow the size of those in the file, and displacements in bytes stay (MPI 4.1,
// 14.5.1). A type doesn't remember which of its levels have which.
struct scale datarep_scale(const struct datarep *datarep, const struct datatype *type) {
  if (!datarep_converts(datarep) || keeps_widths(datarep, type)) return (struct scale){1, 1};
  if (!type->basic || type->anchored)
    entry_undecided("a datatype with displacements in bytes isn't supported in a view whose representation changes the "
                    "size of its elements");
  return (struct scale){width_in_file(datarep, type->basic), basic_type(type->basic)->width};
}

// In Fortran all arguments are addresses, and the code comes in a last one.
static int call_conversion(const struct datarep *datarep, void *function, const struct buffer *buffer, int64_t count,
                           void *bytes) {
  typedef int c_function(void *, intptr_t, int64_t, void *, MPI_Offset, void *);
  typedef void fortran_function(void *, void *, void *, void *, MPI_Offset *, void *, int *);
  if (!function) return NO_CONVERSION;
  if (count > INT_MAX && !datarep->is_large) return MPI_ERR_VALUE_TOO_LARGE;
  intptr_t handle = (intptr_t)object_hand_out(object_retain(buffer->type));
  handle = dialect_out(datarep->language, MEANING_DATATYPE, handle);
  int code = MPI_SUCCESS;
  struct entry *entry = entry_suspend();
  if (datarep->language == LANGUAGE_C)
    code = ((c_function *)function)(buffer->address, handle, count, bytes, 0, datarep->state);
  else
    ((fortran_function *)function)(buffer->address, &handle, &count, bytes, &(MPI_Offset){0}, datarep->state, &code);
  entry_resume(entry);
  object_withdraw(buffer->type);
  return code == MPI_SUCCESS || code == NO_CONVERSION ? code : MPI_ERR_CONVERSION;
}

int datarep_write(const struct datarep *datarep, const struct buffer *buffer, void *bytes) {
  if (datarep == &external32) {
    external32_pack(buffer, bytes);
    return MPI_SUCCESS;
  }
  int code = call_conversion(datarep, datarep->write, buffer, buffer->count * buffer->type->elements, bytes);
  if (code != NO_CONVERSION) return code;
  if (datarep_size(datarep, buffer->type) != buffer->type->size) return MPI_ERR_CONVERSION;
  buffer_pack(buffer, bytes);
  return MPI_SUCCESS;
}

struct reading {
  const struct datarep *datarep;
  char *next;
  int64_t left, elements, filled;
  bool copies;
};

static bool read_run(void *context, struct run run) {
  struct reading *reading = context;
  int64_t width = basic_type(run.basic)->width, in_file = width_in_file(reading->datarep, run.basic);
  int64_t wanted = (int64_t)run.size / width,
          count = reading->left / in_file < wanted ? reading->left / in_file : wanted;
  struct buffer part = buffer_of(run.address, count, (MPI_Datatype)(uintptr_t)run.basic);
  if (reading->datarep == &external32) external32_unpack(&part, reading->next);
  if (reading->copies) buffer_unpack(&part, reading->next);
  reading->next += count * in_file;
  reading->left -= count * in_file;
  reading->elements += count;
  reading->filled += count * width;
  return count == wanted;
}

int datarep_read(const struct datarep *datarep, const struct buffer *buffer, void *bytes, int64_t size,
                 int64_t *filled) {
  struct reading reading = {datarep, bytes, size, .copies = false};
  buffer_walk_elements(buffer, read_run, &reading);
  *filled = reading.filled;
  if (datarep == &external32) return MPI_SUCCESS;
  int code = call_conversion(datarep, datarep->read, buffer, reading.elements, bytes);
  if (code != NO_CONVERSION) return code;
  if (datarep_size(datarep, buffer->type) != buffer->type->size) return MPI_ERR_CONVERSION;
  buffer_walk_elements(buffer, read_run, &(struct reading){datarep, bytes, size, .copies = true});
  return MPI_SUCCESS;
}

static void add(const char *name, void *read, void *write, void *extent, void *state, bool is_large) {
  if (!*name || strlen(name) >= MPI_MAX_DATAREP_STRING)
    reject(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "datarep must have from 1 to %d characters", MPI_MAX_DATAREP_STRING - 1);
  if (find(name)) reject(FINDING_BAD_ARGUMENT, MPI_ERR_DUP_DATAREP, "the representation '%s' exists already", name);
  struct datarep *added = allocate(1, sizeof *added);
  *added = (struct datarep){registered, copy_string(name), read, write, extent, state, current->language, is_large};
  registered = added;
}

void mpi_register_datarep(const char *name, MPI_Datarep_conversion_function *read,
                          MPI_Datarep_conversion_function *write, MPI_Datarep_extent_function *extent, void *state) {
  add(name, read, write, extent, state, false);
}

void mpi_register_datarep_c(const char *name, MPI_Datarep_conversion_function_c *read,
                            MPI_Datarep_conversion_function_c *write, MPI_Datarep_extent_function *extent,
                            void *state) {
  add(name, read, write, extent, state, true);
}
