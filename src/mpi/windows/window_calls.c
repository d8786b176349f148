// The calls that make and free windows, and ask about them.
#include <stdlib.h>

#include "mpi/buffers/region.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/edition.h"
#include "mpi/calls/implementations.h"
#include "mpi/collectives/join.h"
#include "mpi/communicators/comm.h"
#include "mpi/objects/annotated.h"
#include "mpi/objects/attribute.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/info.h"
#include "mpi/objects/memory.h"
#include "mpi/windows/shared.h"
#include "mpi/windows/window.h"

static void clear_window(void *object) {
  struct window *window = object;
  object_release(window->comm);
  annotated_clear(&window->base);
}

static void check_unit(int64_t unit) {
  if (unit <= 0)
    reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_DISP, "disp_unit", SHOW_NUMBER, unit, "it must be positive");
}

static void check_hints_of_parts(const struct window *window) {
  const struct window_part *own = &window->targets[window->comm->group->rank].part;
  bool same_size = info_is_true(window->base.hints, "same_size");
  bool same_unit = info_is_true(window->base.hints, "same_disp_unit");
  for (int rank = 0; rank < window->comm->group->size; rank++) {
    const struct window_part *other = &window->targets[rank].part;
    bool size_differs = same_size && other->size != own->size;
    if (!size_differs && !(same_unit && other->unit != own->unit)) continue;
    report(FINDING_FALSE_HINT, "the hint same_%s is false: this rank passes %" PRId64 ", and rank %d passes %" PRId64,
           size_differs ? "size" : "disp_unit", size_differs ? own->size : own->unit, rank,
           size_differs ? other->size : other->unit);
    return;
  }
}

// The memory is exposed before the join, after which the others may access it.
static MPI_Win create(struct comm *comm, int flavor, struct window_part own, const struct info *info) {
  int size = comm->group->size;
  struct window *window = object_new(HANDLE_WINDOW, sizeof *window + size * sizeof *window->targets, clear_window);
  window->comm = comm_new(comm_next_context(comm), object_retain(comm->group), NULL, NULL);
  window->base.object.mark = window->comm->context;
  if (flavor == MPI_WIN_FLAVOR_SHARED && size > 1)
    own.address = (uintptr_t)shared_allocate(window, comm, own.size, info);
  window->memory = (void *)own.address;
  window->size = own.size;
  window->unit = (int)own.unit;
  window->flavor = flavor;
  info_add_hints(&window->base, info);
  own.no_locks = edition_checks_hints() && info_is_true(info, "no_locks");
  if (own.size && !window->is_mirrored) region_expose(window->comm->context, window->memory, own.size);
  struct join *join = join_new(comm, size);
  if (flavor == MPI_WIN_FLAVOR_DYNAMIC) join_withhold_order(join);
  const struct window_part *parts = join_share(join, &own, sizeof own, NULL);
  for (int rank = 0; rank < size; rank++) window->targets[rank].part = parts[rank];
  if (edition_checks_hints()) check_hints_of_parts(window);
  return object_hand_out(window);
}

void mpi_win_create(void *memory, int64_t size, int64_t unit, struct info *info, struct comm *comm, MPI_Win *handle) {
  check_unit(unit);
  check_memory(memory, size, "base");
  *handle = create(comm, MPI_WIN_FLAVOR_CREATE, (struct window_part){(uintptr_t)memory, size, .unit = unit}, info);
}

static MPI_Win allocate_window(int flavor, int64_t size, int64_t unit, struct info *info, struct comm *comm,
                               void *result) {
  check_unit(unit);
  void *memory = size ? memory_allocate(size, info) : NULL;
  *(void **)result = memory;
  return create(comm, flavor, (struct window_part){(uintptr_t)memory, size, .unit = unit}, info);
}

void mpi_win_allocate(int64_t size, int64_t unit, struct info *info, struct comm *comm, void *result, MPI_Win *handle) {
  *handle = allocate_window(MPI_WIN_FLAVOR_ALLOCATE, size, unit, info, comm, result);
}

void mpi_win_allocate_shared(int64_t size, int64_t unit, struct info *info, struct comm *comm, void *result,
                             MPI_Win *handle) {
  if (comm->group->size == 1) {
    *handle = allocate_window(MPI_WIN_FLAVOR_SHARED, size, unit, info, comm, result);
    return;
  }
  check_unit(unit);
  if (!group_is_on_one_node(comm->group))
    reject(FINDING_NOT_SHARED, MPI_ERR_RMA_SHARED, "the communicator has ranks on several nodes");
  *handle = create(comm, MPI_WIN_FLAVOR_SHARED, (struct window_part){.size = size, unit}, info);
  *(void **)result = check_window(*handle, "win")->memory;
}

void mpi_win_create_dynamic(struct info *info, struct comm *comm, MPI_Win *handle) {
  *handle = create(comm, MPI_WIN_FLAVOR_DYNAMIC, (struct window_part){.unit = 1}, info);
}

static void require_dynamic(const struct window *window) {
  if (window->flavor != MPI_WIN_FLAVOR_DYNAMIC)
    reject(FINDING_BAD_WINDOW, MPI_ERR_RMA_FLAVOR, "the window must be from MPI_Win_create_dynamic");
}

void mpi_win_attach(struct window *window, void *memory, int64_t size) {
  require_dynamic(window);
  check_memory(memory, size, "base");
  if (size && region_overlaps(window->comm->context, (uintptr_t)memory, (uintptr_t)memory + size))
    reject(FINDING_BAD_MEMORY, MPI_ERR_RMA_ATTACH, "the memory overlaps some that is attached to the window already");
  region_expose(window->comm->context, memory, size);
}

void mpi_win_detach(struct window *window, const void *memory) {
  require_dynamic(window);
  region_report_losses(true);
  if (!region_conceal(window->comm->context, memory))
    reject(FINDING_BAD_MEMORY, MPI_ERR_RMA_ATTACH, "no memory is attached at base");
}

static int first_with_memory(const struct window *window) {
  for (int rank = 0; rank < window->comm->group->size; rank++)
    if (window->targets[rank].part.size) return rank;
  return 0;
}

// Of a window that isn't shared, only this rank's own part can be loaded from and stored to.
void mpi_win_shared_query(struct window *window, int rank, struct numbers size, struct numbers unit, void *result) {
  if (window->flavor == MPI_WIN_FLAVOR_DYNAMIC) reject(FINDING_BAD_WINDOW, MPI_ERR_RMA_FLAVOR, "the window is dynamic");
  if (window->is_mirrored) {
    const struct target *target = &window->targets[rank == MPI_PROC_NULL ? first_with_memory(window) : rank];
    number_set(size, 0, target->part.size);
    number_set(unit, 0, target->part.unit);
    *(void **)result = target->mirror;
    return;
  }
  bool own = rank == MPI_PROC_NULL || rank == window->comm->group->rank;
  number_set(size, 0, own ? window->size : 0);
  number_set(unit, 0, own ? window->unit : window->targets[rank].part.unit);
  *(void **)result = own ? window->memory : NULL;
}

void mpi_win_free(MPI_Win *handle) {
  struct window *window = check_window(*handle, "win");
  const char *open = window_describe_open(window);
  if (open) reject(FINDING_RMA_WRONG_EPOCH, MPI_ERR_RMA_SYNC, "the window is freed while %s", open);
  attributes_delete_all(&window->base);
  region_report_losses(true);
  struct join *join = join_new(window->comm, 0);
  join->head.flags = JOIN_WAITS_FOR_ALL;
  if (window->targets[window->comm->group->rank].part.no_locks) join_withhold_order(join);
  join_run(join, BLOCKING);
  if (window->is_mirrored)
    shared_free(window);
  else if (window->flavor == MPI_WIN_FLAVOR_DYNAMIC)
    region_conceal_all(window->comm->context, true);
  else
    region_conceal(window->comm->context, window->memory);
  if (window->flavor == MPI_WIN_FLAVOR_ALLOCATE || (window->flavor == MPI_WIN_FLAVOR_SHARED && !window->is_mirrored))
    free(window->memory);
  comm_disconnect(window->comm);
  object_withdraw(window);
  *handle = MPI_WIN_NULL;
}

void mpi_win_get_group(struct window *window, MPI_Group *handle) {
  *handle = group_hand_out(window->comm->group);
}

void mpi_win_get_name(struct window *window, char *name, int *length) {
  annotated_get_name(window, MPI_WIN_NULL, name, length);
}

void mpi_win_set_name(struct window *window, const char *name) {
  annotated_set_name(&window->base, name);
}

void mpi_win_get_info(struct window *window, MPI_Info *handle) {
  static const char *const defaults[][2] = {
      {"no_locks", "false"},
      {"accumulate_ordering", "rar,raw,war,waw"},
      {"accumulate_ops", "same_op_no_op"},
      {"same_size", "false"},
      {"same_disp_unit", "false"},
  };
  *handle = info_hand_out_hints(&window->base);
  struct info *info = check_info(*handle, "info_used");
  for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
    if (!info_look_up(info, defaults[i][0])) info_put(info, defaults[i][0], defaults[i][1]);
}

void mpi_win_set_info(struct window *window, struct info *info) {
  join_run(join_new(window->comm, 0), BLOCKING);
  info_add_hints(&window->base, info);
  for (int rank = 0; rank < window->comm->group->size; rank++) window->targets[rank].part.no_locks = false;
}

static bool get_predefined(const struct window *window, int number, void *result) {
  static int model, flavors[MPI_WIN_FLAVOR_SHARED - MPI_WIN_FLAVOR_CREATE + 1];
  switch (number) {
  case MPI_WIN_BASE: return attribute_give(result, window->memory);
  case MPI_WIN_SIZE:
    return attribute_give(result, current->language == LANGUAGE_C ? &window->size : (void *)window->size);
  case MPI_WIN_DISP_UNIT:
    return attribute_give(result, current->language == LANGUAGE_C ? &window->unit : (void *)(intptr_t)window->unit);
  case MPI_WIN_CREATE_FLAVOR:
    return attribute_give_int(result, MEANING_FLAVOR, window->flavor, &flavors[window->flavor - MPI_WIN_FLAVOR_CREATE]);
  case MPI_WIN_MODEL: return attribute_give_int(result, MEANING_MEMORY_MODEL, MPI_WIN_UNIFIED, &model);
  default: return false;
  }
}

void mpi_win_get_attr(struct window *window, int number, void *result, int *flag) {
  *flag = get_predefined(window, number, result) || attribute_get(&window->base, number, result);
}

ATTRIBUTE_CALLS(win, window, HANDLE_WINDOW, Win)
ERRHANDLER_CALLS(win, window, HANDLE_WINDOW, MPI_Win_errhandler_function)
