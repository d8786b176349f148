#include "mpi/objects/error_codes.h"

#include <string.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"

#define CLASS(name, text) [MPI_ERR_##name] = "MPI_ERR_" #name ": " text

static const char *const class_strings[] = {
    [MPI_SUCCESS] = "MPI_SUCCESS: no error",
    CLASS(BUFFER, "invalid buffer"),
    CLASS(COUNT, "invalid count"),
    CLASS(TYPE, "invalid datatype"),
    CLASS(TAG, "invalid tag"),
    CLASS(COMM, "invalid communicator"),
    CLASS(RANK, "invalid rank"),
    CLASS(REQUEST, "invalid request"),
    CLASS(ROOT, "invalid root"),
    CLASS(GROUP, "invalid group"),
    CLASS(OP, "invalid operation"),
    CLASS(TOPOLOGY, "invalid topology"),
    CLASS(DIMS, "invalid dimensions"),
    CLASS(ARG, "invalid argument"),
    CLASS(UNKNOWN, "unknown error"),
    CLASS(TRUNCATE, "message truncated"),
    CLASS(OTHER, "other error"),
    CLASS(INTERN, "internal error"),
    CLASS(PENDING, "the request is pending"),
    CLASS(IN_STATUS, "see the statuses"),
    CLASS(ACCESS, "permission denied"),
    CLASS(AMODE, "invalid access mode"),
    CLASS(ASSERT, "invalid assertion"),
    CLASS(BAD_FILE, "invalid file name"),
    CLASS(BASE, "invalid base address"),
    CLASS(CONVERSION, "a conversion function failed"),
    CLASS(DISP, "invalid displacement"),
    CLASS(DUP_DATAREP, "the data representation exists"),
    CLASS(FILE_EXISTS, "the file exists"),
    CLASS(FILE_IN_USE, "the file is in use"),
    CLASS(FILE, "invalid file"),
    CLASS(INFO_KEY, "invalid info key"),
    CLASS(INFO_NOKEY, "no such info key"),
    CLASS(INFO_VALUE, "invalid info value"),
    CLASS(INFO, "invalid info object"),
    CLASS(IO, "input or output failed"),
    CLASS(KEYVAL, "invalid keyval"),
    CLASS(LOCKTYPE, "invalid lock type"),
    CLASS(NAME, "no such service name"),
    CLASS(NO_MEM, "out of memory"),
    CLASS(NOT_SAME, "arguments differ between ranks"),
    CLASS(NO_SPACE, "out of space"),
    CLASS(NO_SUCH_FILE, "no such file"),
    CLASS(PORT, "invalid port"),
    CLASS(QUOTA, "quota exceeded"),
    CLASS(READ_ONLY, "the file is read-only"),
    CLASS(RMA_ATTACH, "the memory can't be attached"),
    CLASS(RMA_CONFLICT, "conflicting accesses to a window"),
    CLASS(RMA_RANGE, "access outside the window"),
    CLASS(RMA_SHARED, "the memory can't be shared"),
    CLASS(RMA_SYNC, "wrong synchronisation of a window"),
    CLASS(SERVICE, "invalid service name"),
    CLASS(SIZE, "invalid size"),
    CLASS(SPAWN, "processes can't be started"),
    CLASS(UNSUPPORTED_DATAREP, "unsupported data representation"),
    CLASS(UNSUPPORTED_OPERATION, "unsupported operation"),
    CLASS(WIN, "invalid window"),
    CLASS(RMA_FLAVOR, "wrong kind of window"),
    CLASS(PROC_ABORTED, "a process has aborted"),
    CLASS(VALUE_TOO_LARGE, "the value is too large"),
    CLASS(SESSION, "invalid session"),
    CLASS(ERRHANDLER, "invalid error handler"),
    CLASS(ABI, "wrong use of the ABI"),
};

enum { PREDEFINED_CLASSES = sizeof class_strings / sizeof *class_strings };

// The program's own classes and codes, newest first.
static struct added_code {
  struct added_code *next;
  int code, class;
  char *string;
} * added;

int last_used_code = MPI_ERR_LASTCODE;

static bool is_predefined(int code) {
  return (code >= 0 && code < PREDEFINED_CLASSES) || code == MPI_ERR_LASTCODE;
}

static struct added_code **find_added(int code) {
  for (struct added_code **link = &added; *link; link = &(*link)->next)
    if ((*link)->code == code) return link;
  reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "the error code", SHOW_NUMBER, code,
               "the program has added no such code");
}

void mpi_error_class(int code, int *class) {
  *class = is_predefined(code) ? code : (*find_added(code))->class;
}

void mpi_error_string(int code, char *string, int *length) {
  const char *text = is_predefined(code) ? class_strings[code < PREDEFINED_CLASSES ? code : MPI_ERR_UNKNOWN]
                                         : (*find_added(code))->string;
  *length = give_string(string, text ? text : "", abi.max_error_string, "string");
}

static struct added_code *add(void) {
  if (last_used_code == INT_MAX) entry_undecided("the program has added more error codes than an int can name");
  struct added_code *entry = allocate(1, sizeof *entry);
  *entry = (struct added_code){.next = added, .code = ++last_used_code};
  return added = entry;
}

void mpi_add_error_class(int *class) {
  struct added_code *entry = add();
  *class = entry->class = entry->code;
}

void mpi_add_error_code(int class, int *code) {
  if (!is_predefined(class)) find_added(class);
  struct added_code *entry = add();
  entry->class = class;
  *code = entry->code;
}

void mpi_remove_error_string(int code) {
  struct added_code *entry = *find_added(code);
  if (entry->string) guest_free(entry->string);
  entry->string = NULL;
}

void mpi_add_error_string(int code, const char *string) {
  check_range((int64_t)strlen(string), 0, MPI_MAX_ERROR_STRING, "the length of string");
  mpi_remove_error_string(code);
  (*find_added(code))->string = copy_string(string);
}

static void remove_added(int code, bool is_class) {
  struct added_code **link = find_added(code), *entry = *link;
  if ((entry->class == code) != is_class)
    reject(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "%d is an error %s", code,
           is_class ? "code, not a class" : "class, not a code");
  bool in_use = entry->string;
  for (const struct added_code *other = added; other; other = other->next)
    in_use |= other != entry && other->class == code;
  if (in_use)
    reject(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "%d still has a string or codes, which must be removed first", code);
  *link = entry->next;
  guest_free(entry);
  last_used_code = added ? added->code : MPI_ERR_LASTCODE;
}

void mpi_remove_error_class(int class) {
  remove_added(class, true);
}

void mpi_remove_error_code(int code) {
  remove_added(code, false);
}
