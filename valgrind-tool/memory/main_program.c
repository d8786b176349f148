#include "memory/main_program.h"

#include "amd64/machine.h"
#include "memory/kept.h"
#include "rank/frames.h"
#include "step/stacks.h"

struct held_pointer {
  Addr value;
  struct held_pointer *next;
};

// Without optimisation, `main` has a frame pointer, and argc and argv below it.
void main_program_start(void) {
  Addr caller = machine_sp() + sizeof(Addr);
  rank->main_program.caller = caller;
  rank->main_program.depth = stacks_depth(stacks_remember());
  rank->main_program.is_optimised = cpu->guest_RBP != caller + 2 * sizeof(Addr);
}

// The main program may be inlined, so every frame counts that ends in `main` or with it.
void main_program_keep_frame(Addr sp) {
  if (rank->thread_stack.top || sp > frames_base() || frames_lowest < frames_bottom()) return;
  for (const Addr *word = (const Addr *)round_up(frames_lowest - RED_ZONE, sizeof *word); (Addr)word < sp; word++) {
    if (!is_between(*word, HEAP_ZONE, DLOPEN_ZONE)) continue;
    struct held_pointer *held = kept_allocate(sizeof *held);
    *held = (struct held_pointer){*word, rank->main_program.pointers};
    rank->main_program.pointers = held;
  }
  if (sp > rank->main_program.caller) rank->main_program.caller = 0;
}

void main_program_each_pointer(void (*visit)(Addr start, size_t size)) {
  for (const struct held_pointer *held = rank->main_program.pointers; held; held = held->next)
    visit((Addr)&held->value, sizeof held->value);
}

// The allocator is called one frame deeper than libgfortran was started.
bool main_program_may_have_held(const struct block *block) {
  return rank->main_program.is_optimised && stacks_depth(block->allocated_at) <= rank->main_program.depth + 1;
}
