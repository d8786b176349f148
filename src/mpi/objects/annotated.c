#include "mpi/objects/annotated.h"

#include <string.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/edition.h"
#include "protocol/functions.h"

void annotated_clear(struct annotated *annotated) {
  if (annotated->name) guest_free(annotated->name);
  object_release(annotated->hints);
  object_release(annotated->errhandler);
}

void annotated_set_name(struct annotated *annotated, const char *name) {
  size_t length = strnlen(name, abi.max_object_name - 1);
  while (length && name[length - 1] == ' ') length--;
  if (annotated->name) guest_free(annotated->name);
  annotated->name = memcpy(allocate(length + 1, 1), name, length);
}

static const char *default_name(intptr_t handle) {
  return handle == (intptr_t)MPI_C_COMPLEX && edition_names_c_complex() ? "MPI_C_COMPLEX" : handle_name(handle);
}

void annotated_get_name(const void *object, const void *null_handle, char *name, int *length) {
  const struct annotated *annotated = object;
  const char *text = annotated && annotated->name
                         ? annotated->name
                         : default_name(annotated ? annotated->object.handle : (intptr_t)null_handle);
  *length = give_string(name, text ? text : "", abi.max_object_name, "the name");
}
