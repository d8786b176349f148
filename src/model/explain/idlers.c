#include "model/explain/idlers.h"

#include "findings/frames.h"
#include "model/state/threads.h"

// By a part of the name of a function in which it waits. The user's own are left out.
static const struct {
  const char *function, *text;
} WAITS[] = {
    {"critical", "waits to enter a critical section"},
    {"ordered", "waits for its turn in an ordered section"},
    {"taskwait", "waits for its tasks"},
    {"_lock", "waits for a lock"},
    {"barrier", "waits at a barrier"},
    {"GOMP_loop_end", "waits at a barrier"},
    {"GOMP_sections_end", "waits at a barrier"},
    {"GOMP_parallel", "waits at the end of a parallel region"},
    {"__kmpc_fork_call", "waits at the end of a parallel region"},
    {"cond", "waits on a condition variable"},
    {"sem_", "waits on a semaphore"},
    {"acquire_lock", "waits for a lock"},
};

static const char *text_of_function(const char *function) {
  for (size_t i = 0; function && i < sizeof WAITS / sizeof *WAITS; i++)
    if (strstr(function, WAITS[i].function)) return WAITS[i].text;
  return NULL;
}

// libgomp's entry points jump to functions without names.
static const char *text_of_directive(const struct place *caller) {
  char *line = frames_line(caller);
  const char *text = text_of_function(line);
  free(line);
  return text ? text : "waits for its team, at a barrier or for a lock";
}

// The outermost that is known says most. A pooled thread waits outside the user's code once its share is done.
static const char *text_of_stack(const struct cursor *cursor, uint32_t stack) {
  place_list frames = frames_of(cursor->store, cursor->model->places, stack);
  const char *text = NULL;
  bool is_in_openmp = false;
  size_t i = 0;
  for (; i < frames.count && !frames.items[i].user; i++) {
    const char *own = text_of_function(frames.items[i].function), *module = frames.items[i].module;
    if (own) text = own;
    is_in_openmp |= module && (strstr(module, "/libgomp") || strstr(module, "/libomp"));
  }
  if (is_in_openmp && i == frames.count) text = "waits for its team";
  if (is_in_openmp && !text) text = text_of_directive(&frames.items[i]);
  free(frames.items);
  return text ? text : "waits for another thread";
}

// Any thread of the rank could release one that waits for none in particular.
static void add_others(const struct cursor *cursor, struct stuck_rank *stuck) {
  const struct rank_state *state = view(cursor, stuck->rank);
  bool has_own_call = record_kind(cursor->store, ranks_call(cursor->model->ranks, state->local)) != RECORD_SWITCH;
  if (has_own_call) array_push(&stuck->on_threads, state->running);
  array_each(thread, &state->threads) {
    uint32_t number = thread_head(cursor, thread->record)->number;
    if (number != (uint32_t)stuck->thread) array_push(&stuck->on_threads, number);
  }
  words_sort(&stuck->on_threads);
  stuck->any = stuck->on_threads.count > 1;
}

struct stuck_rank idlers_describe(const struct cursor *cursor, int rank, uint32_t thread) {
  const struct thread_head *head = thread_head(cursor, thread);
  struct stuck_rank stuck = {rank, record_site(cursor->store, thread), .thread = head->number};
  if (head->awaited != NO_THREAD) {
    array_push(&stuck.on_threads, head->awaited);
    stuck.text = alloc_format(head->joins ? "waits for thread %d to end" : "waits for a mutex that thread %d holds",
                              head->awaited);
    return stuck;
  }
  if (head->status != THREAD_RUNNABLE) add_others(cursor, &stuck);
  stuck.text =
      alloc_format("%s", head->status == THREAD_RUNNABLE  ? "can run"
                         : head->status == THREAD_RESTING ? "spins or sleeps in a loop"
                                                          : text_of_stack(cursor, record_stack(cursor->store, thread)));
  return stuck;
}
