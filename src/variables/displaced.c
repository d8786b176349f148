#include "variables/displaced.h"

#include "debuginfo/sources.h"
#include "support/invariant.h"
#include "variables/automatics.h"
#include "variables/callers.h"
#include "variables/statics.h"

// The largest that may hold the address. Its size is 0 if there is none.
static struct variable variable_at(const struct use *use, uint64_t address) {
  struct variable found = {0}, variable;
  if (address < use->scene.frames->sp) return statics_find(use->scene.locals, address, &variable) ? variable : found;
  for (size_t frame = 0; frame < use->scene.depth && use->scene.frames[frame].sp <= address; frame++) {
    array_each(local, &scene_layout(&use->scene, frame)->locals) {
      if (local->in_scope && automatics_locate(use, frame, local, &variable) && variable_holds(&variable, address) &&
          variable.shape.size > found.shape.size)
        found = variable;
    }
  }
  return found;
}

// By the source of the program's call of MPI.
static bool is_named(const struct use *use, const struct variable *variable) {
  struct caller caller;
  if (callers_find(use, &caller)) return phrase_names(callers_buffer(use, &caller).text, variable->name);
  size_t frame = use_calling_frame(use);
  if (frame == use->scene.depth) return false;
  struct inlining inlining = places_at(use->places, use->scene.frames[frame].pc);
  return sources_call_names(&inlining.places[inlining.count - 1], variable->name, false);
}

// The address just behind an array is a pointer of that array, and also the start of the next variable. There only the
// source tells which is meant. A displacement in bytes that leads just to a variable's start was surely meant to.
enum reach displaced_reach(const struct use *use) {
  const struct buffer_head *head = &use->head;
  assert(head->first < head->argument);
  struct variable lower = variable_at(use, head->first), upper = variable_at(use, head->argument);
  bool in_bytes = head->anchored_end != head->first;
  if (!upper.shape.size || !lower.shape.size || variable_holds(&lower, head->argument) ||
      variable_holds(&upper, head->first) || (in_bytes && lower.address == head->first))
    return REACH_FINE;
  if (head->argument != lower.address + lower.shape.size || head->end > head->argument) return REACH_BELOW;
  if (is_named(use, &lower)) return REACH_FINE;
  return is_named(use, &upper) ? REACH_BELOW : REACH_UNKNOWN;
}
