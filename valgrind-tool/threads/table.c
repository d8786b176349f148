#include "threads/table.h"

#include "memory/mapped.h"
#include "rank/contexts.h"
#include "step/output.h"
#include "step/stacks.h"

// The beginning of the C library's pthread_mutex_t.
struct mutex {
  int lock, count, owner;
};

static void find_awaited(const struct thread *waiter, struct thread_head *head) {
  const struct mutex *mutex = (const struct mutex *)waiter->futex;
  bool may_be_mutex = mapped_length(waiter->futex, sizeof *mutex, false) == sizeof *mutex;
  EACH_THREAD(thread) {
    if (!thread->is_alive || !waiter->futex) continue;
    bool joins = thread->id_address == waiter->futex;
    if (!joins && !(may_be_mutex && mutex->owner == contexts_id(thread_number(thread)))) continue;
    head->awaited = thread_number(thread);
    head->joins = joins;
  }
}

static uint32_t count_earlier(const struct thread *timed) {
  uint32_t count = 0;
  EACH_THREAD(thread) count += thread->status == THREAD_TIMED && thread->deadline < timed->deadline;
  return count;
}

void table_emit(void) {
  EACH_THREAD(thread) {
    bool is_listed = thread_is_at_work(thread) || thread->status == THREAD_IN_CALL;
    if (!is_listed || thread_number(thread) == rank->running) continue;
    struct thread_head head = {thread_number(thread), thread->status, .awaited = NO_THREAD,
                               .is_preempted = thread->is_preempted};
    find_awaited(thread, &head);
    if (thread->status == THREAD_TIMED) head.place = count_earlier(thread);
    output_record(RECORD_THREAD);
    output_field(&head, sizeof head);
    stacks_add_field(thread->place);
  }
}
