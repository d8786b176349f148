#include "linux/questions.h"

#include "linux/handlers.h"
#include "step/output.h"
#include "step/stacks.h"
#include "step/step.h"
#include "step/touches.h"
#include "threads/table.h"
#include "world/status.h"

const struct file_reply *questions_ask(struct file_request request, const char *path, const struct iovec *data,
                                       size_t pieces) {
  if (rank->repeats_syscall) return step_reply(sizeof(struct file_reply));
  touches_report();
  stacks_add_site(NULL, 0);
  output_record(RECORD_FILE);
  output_field(&request, sizeof request);
  output_field(path, path ? VG_(strlen)(path) : 0);
  output_field(NULL, 0);
  for (size_t i = 0; i < pieces; i++) output_append(data[i].iov_base, data[i].iov_len);
  table_emit();
  step_suspend_in_syscall();
  return NULL;
}

void questions_continue(void) {
  rank->repeats_syscall = false;
}

long questions_result(struct file_request request, const char *path) {
  const struct file_reply *reply = questions_ask(request, path, NULL, 0);
  return reply ? reply->result : ELSEWHERE;
}

long questions_store_status(const struct file_reply *reply, Addr address) {
  return !reply ? ELSEWHERE : reply->result < 0 ? reply->result : status_of_file(reply, address);
}
