#include "rank/contexts.h"

#include "base/bytes.h"
#include "rank/frames.h"

enum { FIRST_THREAD_ID = 1000 };

bool contexts_have_company(void) {
  EACH_THREAD(thread) {
    if (thread_is_at_work(thread) && thread_number(thread) != rank->running) return true;
  }
  return false;
}

static bool is_spare(const struct thread *thread) {
  enum { SSE_FLAGS = 0x3f };
  return thread->master == rank->running && !thread->has_own_data && thread->context.x87.control == rank->x87.control &&
         !((thread->context.sse_control ^ rank->sse_control) & ~SSE_FLAGS);
}

enum company contexts_company(void) {
  if (contexts_have_company()) return COMPANY_AT_WORK;
  enum company company = COMPANY_NONE;
  EACH_THREAD(thread) {
    if (!thread->is_alive || thread_number(thread) == rank->running) continue;
    if (!is_spare(thread)) return COMPANY_NONE;
    company = COMPANY_SPARE;
  }
  return company;
}

int contexts_id(uint16_t number) {
  return number ? LATER_THREAD_IDS + number : FIRST_THREAD_ID;
}

void contexts_save(Addr live) {
  struct context *context = &EDIT(contexts_running()->context);
  frames_end_step(live);
  x87_settle(&rank->x87);
  machine_save(&context->cpu);
  context->x87 = rank->x87;
  context->sse_control = rank->sse_control;
  context->blocked_signals = rank->blocked_signals;

  static const registers none;
  machine_load(&none);
  rank->x87 = X87_INITIAL;
  rank->sse_control = 0;
  rank->blocked_signals = rank->team_sp = 0;
  rank->thread_stack = (struct stack){0};
  rank->running = NO_THREAD;
}

void contexts_load(uint16_t number) {
  ASSERT(rank->running == NO_THREAD && number < rank->threads && threads[number].is_alive);
  struct thread *thread = &EDIT(threads[number]);
  ASSERT(thread->status != THREAD_BLOCKED && thread->status != THREAD_TIMED);
  machine_load(&thread->context.cpu);
  rank->x87 = thread->context.x87;
  rank->sse_control = thread->context.sse_control;
  rank->blocked_signals = thread->context.blocked_signals;
  rank->team_sp = thread->depth ? thread->regions[thread->depth - 1].sp : 0;
  rank->thread_stack = thread->stack;
  rank->running = number;
  bytes_fill(&thread->context, 0, sizeof thread->context);
  thread->status = THREAD_RUNNABLE;
  thread->place = 0;
  thread->is_preempted = false;
  frames_begin_step();
}

void contexts_remove(struct thread *thread) {
  ASSERT(!thread->is_alive);
  bytes_fill(&EDIT(*thread), 0, sizeof *thread);
  while (rank->threads > 1 && !threads[rank->threads - 1].is_alive && !threads[rank->threads - 1].is_unjoined)
    rank->threads--;
}
