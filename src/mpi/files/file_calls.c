// The calls that open and close files, set their views, sizes and modes, and ask about them.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/communicators/comm.h"
#include "mpi/files/data_access.h"
#include "mpi/files/pointers.h"
#include "mpi/objects/annotated.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/info.h"

enum {
  DIRECTIONS = MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR,
  ALL_MODES = DIRECTIONS | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE | MPI_MODE_UNIQUE_OPEN |
              MPI_MODE_SEQUENTIAL | MPI_MODE_APPEND,
};

// MPICH and Open MPI let a name begin with the kind of its file system.
static const char *without_prefix(const char *name) {
  static const char *const prefixes[] = {
      "ufs:", "nfs:", "lustre:", "gpfs:", "pvfs2:", "panfs:", "xfs:", "UFS:", "NFS:"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (!strncmp(name, prefixes[i], strlen(prefixes[i]))) return name + strlen(prefixes[i]);
  return name;
}

// Without the parts that lead nowhere, so that ranks may spell one name differently. It is a temporary.
static char *absolute_path(const char *name) {
  name = without_prefix(name);
  char *path = temporary(PATH_MAX + strlen(name) + 2, 1), *end = path;
  if (*name != '/' && getcwd(path, PATH_MAX)) end += strcmp(path, "/") ? strlen(path) : 0;
  for (size_t length; *name; name += length + (name[length] == '/')) {
    length = strcspn(name, "/");
    if (!length || (length == 1 && *name == '.')) continue;
    *end++ = '/';
    end = mempcpy(end, name, length);
  }
  if (end == path) *end++ = '/';
  *end = '\0';
  return path;
}

static const char *fault_of_mode(int mode) {
  if (mode & ~ALL_MODES) return "it has bits that are no access modes";
  if (__builtin_popcount(mode & DIRECTIONS) != 1)
    return "it needs exactly one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR";
  if (mode & MPI_MODE_RDONLY && mode & (MPI_MODE_CREATE | MPI_MODE_EXCL))
    return "MPI_MODE_RDONLY goes with neither MPI_MODE_CREATE nor MPI_MODE_EXCL";
  return mode & MPI_MODE_RDWR && mode & MPI_MODE_SEQUENTIAL ? "MPI_MODE_RDWR doesn't go with MPI_MODE_SEQUENTIAL"
                                                            : NULL;
}

static int64_t open_as_leader(const char *path, int mode) {
  int flags = mode & MPI_MODE_RDONLY ? O_RDONLY : mode & MPI_MODE_WRONLY ? O_WRONLY : O_RDWR;
  if (mode & MPI_MODE_CREATE) flags |= O_CREAT | (mode & MPI_MODE_EXCL ? O_EXCL : 0);
  return file_ask((struct io_head){.amount = flags, .action = IO_OPEN}, path);
}

static void clear_file(void *object) {
  struct file *file = object;
  view_clear(&file->view);
  guest_free(file->path);
  object_release(file->comm);
  annotated_clear(&file->base);
}

static void tell_model(const struct file *file, enum io_action action) {
  struct io_head head = file_head(file, action, 0);
  entry_record(RECORD_IO, &head, sizeof head);
}

static struct file *new_file(struct comm *comm, const char *path, int mode, uint32_t node) {
  struct file *file = object_new(HANDLE_FILE, sizeof *file, clear_file);
  file->comm = comm_new(comm_next_context(comm), object_retain(comm->group), NULL, NULL);
  file->base.object.mark = file->comm->context;
  file->base.errhandler = object_retain(file_null()->base.errhandler);
  file->path = copy_string(path);
  file->node = node;
  file->mode = mode;
  struct datatype *byte = datatype_predefined(MPI_BYTE);
  file->view = view_new(0, byte, byte, datarep_native(), true);
  return file;
}

// It waits for all ranks, as it does in every library.
void mpi_file_open(struct comm *comm, const char *name, int mode, struct info *info, MPI_File *handle) {
  *handle = MPI_FILE_NULL;
  const char *path = absolute_path(name);
  struct join *join = join_new(comm, 0);
  join->head.flags = JOIN_WAITS_FOR_ALL;
  join_add_term(join, JOIN_TERMS, "filename", path);
  join_add_term(join, JOIN_TERMS, "amode", shown(SHOW_AMODE, mode).text);
  join_run(join, BLOCKING);
  if (fault_of_mode(mode))
    reject_value(FINDING_BAD_ACCESS_MODE, MPI_ERR_AMODE, "amode", SHOW_AMODE, mode, "%s", fault_of_mode(mode));
  int64_t node = file_spread(join_new(comm, comm->group->size), comm->group->rank ? 0 : open_as_leader(path, mode));
  if (node < 0) file_fail((int)-node, path);
  struct file *file = new_file(comm, path, mode, (uint32_t)node);
  info_add_hints(&file->base, info);
  tell_model(file, IO_SYNC);
  if (mode & MPI_MODE_APPEND)
    file->position = file_spread(file_join(file), file_is_leader(file) ? file_measure(file) : 0);
  pointers_set_shared(file, file->position);
  *handle = object_hand_out(file);
}

static int64_t delete_path(const char *path) {
  return file_ask((struct io_head){.action = IO_DELETE}, path);
}

void mpi_file_delete(const char *name, struct info *info) {
  (void)info;
  const char *path = absolute_path(name);
  int64_t result = delete_path(path);
  if (result < 0) file_fail((int)-result, path);
}

// The others have opened the file long since, so they don't notice that its name goes.
void mpi_file_close(MPI_File *handle) {
  struct file *file = check_file(*handle, "fh");
  struct join *join = file_join(file);
  data_access_require_none(file);
  if (file->mode & MPI_MODE_DELETE_ON_CLOSE && file_is_leader(file)) delete_path(file->path);
  tell_model(file, IO_CLOSE);
  if (file->mode & MPI_MODE_DELETE_ON_CLOSE)
    file_spread(join, 0);
  else
    join_run(join, BLOCKING);
  comm_disconnect(file->comm);
  object_withdraw(file);
  *handle = MPI_FILE_NULL;
}

void mpi_file_sync(struct file *file) {
  struct join *join = file_join(file);
  data_access_require_none(file);
  tell_model(file, IO_SYNC);
  join_run(join, BLOCKING);
}

// Each rank must find the new size when it returns, so all wait for the leader.
static void resize(struct file *file, int64_t size, enum io_flag flags) {
  file_require(file, NEEDS_WRITING | NEEDS_SEEKING);
  check_not_negative(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, size, "size");
  struct join *join = file_join(file);
  join_add_number(join, "size", size);
  data_access_require_none(file);
  struct io_head head = file_head(file, IO_RESIZE, size);
  head.flags |= flags;
  int64_t result = file_spread(join, file_is_leader(file) ? file_ask(head, NULL) : 0);
  if (result < 0) file_fail((int)-result, file->path);
  if (!flags || size > file->least_size) file->least_size = size;
}

void mpi_file_set_size(struct file *file, int64_t size) {
  resize(file, size, 0);
}

void mpi_file_preallocate(struct file *file, int64_t size) {
  resize(file, size, IO_ONLY_GROW);
}

void mpi_file_get_size(struct file *file, struct numbers size) {
  number_set(size, 0, file_measure(file));
}

// The ranks meet before the view is judged, so that one whose view is illegal doesn't seem to skip the call.
void mpi_file_set_view(struct file *file, int64_t displacement, struct datatype *etype, struct datatype *filetype,
                       const char *name, struct info *info) {
  const struct datarep *datarep = check_datarep(name);
  bool is_current = displacement == MPI_DISPLACEMENT_CURRENT;
  if (is_current != ((file->mode & MPI_MODE_SEQUENTIAL) != 0))
    reject(FINDING_BAD_VIEW, MPI_ERR_ARG,
           "disp must be MPI_DISPLACEMENT_CURRENT if, and only if, the file is sequential");
  struct join *join = file_join(file);
  data_access_require_none(file);
  join_add_term(join, JOIN_TERMS, "datarep", name);
  join_add_number(join, "extent of etype", scaled(datatype_extent(etype), datarep_scale(datarep, etype)));
  if (is_current)
    displacement = view_place_of(&file->view, pointers_advance_in_order(file, join, 0) * file->view.etype_size);
  else
    join_run(join, BLOCKING);
  pointers_set_shared(file, 0);
  struct view view = view_new(displacement, etype, filetype, datarep, !(file->mode & MPI_MODE_RDONLY));
  view_clear(&file->view);
  file->view = view;
  file->position = 0;
  info_add_hints(&file->base, info);
}

void mpi_file_get_view(struct file *file, struct numbers displacement, MPI_Datatype *etype, MPI_Datatype *filetype,
                       char *name) {
  give_string(name, datarep_name(file->view.datarep), MPI_MAX_DATAREP_STRING, "datarep");
  number_set(displacement, 0, file->view.displacement);
  *etype = object_hand_out(object_retain(file->view.etype));
  *filetype = object_hand_out(object_retain(file->view.filetype));
}

void mpi_file_get_type_extent(struct file *file, struct datatype *type, struct numbers extent) {
  number_set(extent, 0, scaled(datatype_extent(type), datarep_scale(file->view.datarep, type)));
}

void mpi_file_set_atomicity(struct file *file, int flag) {
  struct join *join = file_join(file);
  join_add_flag(join, JOIN_TERMS, "flag", flag);
  join_run(join, BLOCKING);
  file->is_atomic = flag;
}

void mpi_file_get_atomicity(struct file *file, int *flag) {
  *flag = file->is_atomic;
}

void mpi_file_get_amode(struct file *file, int *mode) {
  *mode = file->mode;
}

void mpi_file_get_group(struct file *file, MPI_Group *handle) {
  *handle = group_hand_out(file->comm->group);
}

void mpi_file_set_info(struct file *file, struct info *info) {
  join_run(file_join(file), BLOCKING);
  info_add_hints(&file->base, info);
}

void mpi_file_get_info(struct file *file, MPI_Info *handle) {
  *handle = info_hand_out_hints(&file->base);
}

ERRHANDLER_CALLS(file, file, HANDLE_FILE, MPI_File_errhandler_function)
