#include "threads/locks.h"

#include "memory/code.h"
#include "rank/contexts.h"
#include "rank/keys.h"
#include "step/python.h"
#include "threads/study.h"

static bool does_another_rest(void) {
  EACH_THREAD(thread) {
    if (thread->status == THREAD_RESTING && thread_is_at_work(thread)) return true;
  }
  return false;
}

void locks_note_call(void) {
  struct thread *own = contexts_running();
  if (!own->last_lock) return;
  study_teach((struct lesson_head){TOPIC_THREADS, .key = own->last_lock});
  EDIT(*own).last_lock = 0;
}

bool locks_arrive(void) {
  struct thread *own = contexts_running();
  if (own->is_at_lock) return EDIT(*own).is_at_lock = false;
  Addr caller = *(const Addr *)machine_sp();
  if (!does_another_rest() || own->calls || code_owner(caller) != CODE_PROGRAM || python_holds(caller)) return false;
  if (!study_has(TOPIC_THREADS, keys_of(caller))) {
    EDIT(*own).last_lock = keys_of(caller);
    return false;
  }
  locks_note_call();
  return EDIT(*own).is_at_lock = true;
}
