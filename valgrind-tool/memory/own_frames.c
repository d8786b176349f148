#include "memory/own_frames.h"

#include "amd64/machine.h"
#include "memory/access.h"
#include "memory/sweeps.h"
#include "rank/frames.h"
#include "snapshot/snapshots.h"

static bool clear(Addr start, Addr end) {
  return sweeps_clear(&(struct sweep){start, 0, 1, end - start, true});
}

static bool widen(Addr start, Addr end) {
  if (!clear(start, end)) return false;
  struct spare_registers *spares = machine_spares();
  bool touches = start <= spares->cleared_end && end >= spares->cleared_start;
  spares->cleared_start = touches ? least(start, spares->cleared_start) : start;
  spares->cleared_end = touches ? most(end, spares->cleared_end) : end;
  return true;
}

// The stack pointer may not have come down to the access yet.
static void check_one(Addr address, const struct own_access *access) {
  if (address < frames_bottom() && is_between(machine_sp(), frames_bottom(), frames_top())) access_report_overflow();
  if (access->use == OWN_LOAD)
    access_load(address, access->size);
  else if (access->use == OWN_STORE || address >= SHADOW_ZONE || !snapshots_dirty[address >> PAGE_BITS])
    access_store(address, access->size);
}

// A push has moved the stack pointer already, and a finding's stack is unwound as if it hadn't.
static void check_each(Addr base, const struct own_accesses *accesses) {
  Addr sp = machine_sp();
  if (accesses->is_pushing) machine_set_sp(sp + sizeof(Addr));
  for (size_t i = 0; i < accesses->count; i++) check_one(base + accesses->members[i].offset, &accesses->members[i]);
  machine_set_sp(sp);
}

static void verify(Addr start, Addr end) {
  ASSERT(snapshots_dirty[start >> PAGE_BITS] && snapshots_dirty[(end - 1) >> PAGE_BITS] && clear(start, end));
}

// The program's frames may share a page with the library's, and hold the buffer of an operation.
void own_frames_check(Addr base, const struct own_accesses *accesses) {
  Addr start = base + accesses->start, end = base + accesses->end, page = start & -PAGE_BYTES;
  if (start >= machine_spares()->cleared_start && end <= machine_spares()->cleared_end) {
    verify(start, end); // only the self-check comes here
    return;
  }
  if (widen(page, round_up(end, PAGE_BYTES)) || widen(page, end) || widen(start, end)) return;
  check_each(base, accesses);
}
