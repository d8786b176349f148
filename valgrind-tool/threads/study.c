#include "threads/study.h"

#include "base/bytes.h"
#include "memory/kept.h"
#include "rank/rank.h"
#include "step/output.h"
#include "step/stacks.h"
#include "step/step.h"
#include "step/touches.h"
#include "threads/table.h"

bool study_know(enum topic topic) {
  struct studied *lessons = &rank->lessons[topic];
  if (lessons->is_known) return true;
  if (!rank->repeats_syscall) {
    touches_report();
    output_record(RECORD_SITE);
    output_record(RECORD_STUDY);
    output_field(&(uint32_t){topic}, sizeof(uint32_t));
    table_emit();
    step_suspend_in_syscall();
    return false;
  }
  size_t size = step_reply_left();
  *lessons = (struct studied){size ? kept_allocate(size) : NULL, size / sizeof *lessons->keys, true};
  bytes_copy(lessons->keys, step_reply(size), size);
  return true;
}

bool study_has(enum topic topic, uint32_t key) {
  for (uint32_t i = 0; i < rank->lessons[topic].count; i++)
    if (rank->lessons[topic].keys[i] == key) return true;
  return false;
}

void study_teach(struct lesson_head lesson) {
  if (study_has(lesson.topic, lesson.key)) return;
  output_record(RECORD_LESSON);
  output_field(&lesson, sizeof lesson);
}
