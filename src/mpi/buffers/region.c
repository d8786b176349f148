#include "mpi/buffers/region.h"

#include "mpi/calls/entry.h"
#include "mpi/calls/object.h"
#include "protocol/windows.h"

struct region {
  struct object object;
  struct region_head head;
};

void region_expose(uint64_t window, void *address, int64_t size) {
  struct region *region = object_new(HANDLE_REGION, sizeof *region, NULL);
  object_hand_out(region);
  region->object.hidden = true;
  region->head = (struct region_head){window, (uintptr_t)address, size, object_place(region)};
  if (!size) return;
  entry_record(RECORD_EXPOSE, &region->head, sizeof region->head);
  guest_field(address, size);
  guest_track(region->head.region, address, size, entry_stack());
}

static void conceal(struct region *region, bool tell) {
  if (region->head.size) {
    entry_site();
    guest_untrack(region->head.region);
    if (tell) entry_record(RECORD_CONCEAL, &region->head, sizeof region->head);
  }
  object_withdraw(region);
}

bool region_conceal(uint64_t window, const void *address) {
  for (uint32_t place = 0; place < object_places(HANDLE_REGION); place++) {
    struct region *region = object_at(HANDLE_REGION, place);
    if (!region || region->head.window != window || region->head.address != (uintptr_t)address) continue;
    conceal(region, true);
    return true;
  }
  return false;
}

void region_conceal_all(uint64_t window, bool tell) {
  for (uint32_t place = 0; place < object_places(HANDLE_REGION); place++) {
    struct region *region = object_at(HANDLE_REGION, place);
    if (region && region->head.window == window) conceal(region, tell);
  }
}

bool region_overlaps(uint64_t window, uintptr_t first, uintptr_t end) {
  for (uint32_t place = 0; place < object_places(HANDLE_REGION); place++) {
    const struct region *region = object_at(HANDLE_REGION, place);
    if (!region || !region->head.size || (window != ANY_WINDOW && region->head.window != window)) continue;
    if (first < region->head.address + region->head.size && region->head.address < end) return true;
  }
  return false;
}

// A region may have been given up with MPI_Finalize while a session goes on.
void region_take_patch(void) {
  struct patch patch;
  guest_take(&patch, sizeof patch);
  const struct region *region =
      patch.region < object_places(HANDLE_REGION) ? object_at(HANDLE_REGION, patch.region) : NULL;
  assert(!region || patch.offset + patch.size <= region->head.size);
  guest_take_untracked(region ? (char *)region->head.address + patch.offset : NULL, patch.size);
}
