#include "threads/atomics.h"

#include "base/bytes.h"
#include "base/core.h"
#include "memory/claims.h"
#include "protocol/windows.h"
#include "rank/contexts.h"
#include "rank/keys.h"
#include "step/output.h"
#include "step/stacks.h"
#include "step/step.h"
#include "step/touches.h"
#include "step/verdicts.h"
#include "threads/study.h"
#include "world/clocks.h"

enum { MOST_POLLED = 16 };

// The keys of all ranks that this worker has served.
static uint32_t *watched;
static size_t watched_count;

static uint32_t due_length; // of the instruction before which the step is about to end

static bool is_watched(uint32_t key) {
  for (size_t i = 0; i < watched_count; i++)
    if (watched[i] == key) return true;
  return false;
}

// The guest's registers must then be up to date at each instruction.
bool atomics_watch(void) {
  const struct studied *lessons = &rank->lessons[TOPIC_ATOMICS];
  size_t before = watched_count;
  for (uint32_t i = 0; i < lessons->count; i++) {
    if (is_watched(lessons->keys[i])) continue;
    watched = VG_(realloc)("aislinn.atomics", watched, (watched_count + 1) * sizeof *watched);
    watched[watched_count++] = lessons->keys[i];
    VG_(clo_px_file_backed) = VexRegUpdAllregsAtEachInsn;
  }
  return watched_count > before;
}

bool atomics_may_stop_at(Addr pc) {
  return watched_count && is_watched(keys_of(pc));
}

static void take_reply(void) {
  struct reply_head head = *(const struct reply_head *)step_reply(sizeof head);
  if (head.clock_jump) clocks_advance(1UL << head.clock_jump);
  for (uint32_t i = 0; i < head.patches; i++) {
    struct patch patch = *(const struct patch *)step_reply(sizeof patch);
    const void *bytes = step_reply(patch.size);
    const struct claim *region = claims_region((uint32_t)patch.region);
    if (region) bytes_copy(snapshots_edit((void *)(region->start + patch.offset), patch.size), bytes, patch.size);
  }
}

bool atomics_arrive(uint64_t length) {
  struct thread *own = contexts_running();
  if (own->passes_atomic) {
    EDIT(*own).passes_atomic = false;
    take_reply();
    touches_expect_atomic();
  } else if (rank->mirrors && study_has(TOPIC_ATOMICS, keys_of(machine_pc()))) {
    due_length = (uint32_t)length;
  }
  return due_length;
}

bool atomics_are_due(void) {
  return due_length;
}

void atomics_stop(void) {
  struct file_place place = keys_place(machine_pc());
  struct atomic_head head = {POLL | (clocks_were_read() ? POLL_READ_CLOCK : 0), due_length, place.offset};
  due_length = 0;
  EDIT(*contexts_running()).passes_atomic = true;
  step_note_bound(BOUND_SHARED_ATOMICS);
  touches_report();
  stacks_add_site(NULL, 0);
  output_record(RECORD_ATOMIC);
  output_field(&head, sizeof head);
  output_field(place.path, VG_(strlen)(place.path));
}

bool atomics_find_spin(void) {
  static struct small_load before[MOST_POLLED];
  static size_t before_count;
  static uint64_t step;
  if (!rank->mirrors) return false;
  struct small_load loads[MOST_POLLED];
  size_t count = touches_small_loads(loads, MOST_POLLED);
  bool has_found = false;
  for (size_t i = 0; i < count && step == stacks_step(); i++) {
    for (size_t j = 0; j < before_count; j++) {
      if (!bytes_equal(&loads[i], &before[j], sizeof *loads) || !claims_are_mirrors(loads[i].address)) continue;
      has_found |= !study_has(TOPIC_ATOMICS, (uint32_t)loads[i].key);
      study_teach((struct lesson_head){TOPIC_ATOMICS, (uint32_t)loads[i].key, loads[i].address});
    }
  }
  bytes_copy(before, loads, count * sizeof *loads);
  before_count = count;
  step = stacks_step();
  touches_report();
  if (!has_found) return false;
  verdicts_emit_undecided("spins on a shared window, where that was not foreseen");
  step_end_rank();
  return true;
}
