#include "step/handovers.h"

#include "rank/contexts.h"
#include "step/output.h"
#include "world/clocks.h"

static uint32_t named; // in this step

void handovers_begin_step(void) {
  named = 0;
}

void handovers_name_thread(void) {
  if (named == rank->running) return;
  named = rank->running;
  output_record(RECORD_TURN);
  output_field(&named, sizeof named);
}

static void emit(enum turn_point point, uint32_t number) {
  if (!channel->tells_handovers) return;
  output_record(RECORD_HANDOVER);
  struct handover handover = {point, {contexts_company()}, number, rank->known.clock};
  if (point == TURN_LOCK) handover.caller = *(const Addr *)machine_sp() % CALLER_RANGE;
  output_field(&handover, sizeof handover);
}

void handovers_note(enum turn_point point) {
  emit(point, rank->running);
}

void handovers_note_birth(uint32_t number) {
  emit(TURN_BIRTH, number);
}

void handovers_stay(void) {
  emit(TURN_RESUME, rank->running);
}

// Its system call has the result for that already. A clock that was never read stands still.
void handovers_expire(uint32_t number) {
  struct thread *thread = &EDIT(threads[number]);
  ASSERT(thread->status == THREAD_TIMED);
  if (rank->known.clock) clocks_reach(thread->deadline);
  thread->status = THREAD_RUNNABLE;
  thread->futex = thread->deadline = 0;
  emit(TURN_TIME_OUT, number);
}

void handovers_resume(uint32_t number) {
  ASSERT(number < rank->threads);
  if (threads[number].status == THREAD_TIMED) handovers_expire(number);
  contexts_load((uint16_t)number);
  handovers_stay();
}
