// Asks the model about a file. That ends the step; the system call is then repeated, and finds the answer. So a
// handler asks at most once, and changes nothing before it has its answer.
#ifndef AISLINN_TOOL_QUESTIONS_H
#define AISLINN_TOOL_QUESTIONS_H

#include "base/base.h"
#include "protocol/files.h"

#include <sys/stat.h>
#include <sys/uio.h>

// NULL if the step has ended: the handler then returns ELSEWHERE. The path may be NULL.
const struct file_reply *questions_ask(struct file_request request, const char *path, const struct iovec *data,
                                       size_t pieces);

// The same, for a call that only needs the result.
long questions_result(struct file_request request, const char *path);

// Lets a handler ask again, once it has changed the rank so that it won't repeat the question that has been answered.
void questions_continue(void);

// Fills the guest's struct stat, unless the answer is an error or hasn't come.
long questions_store_status(const struct file_reply *reply, Addr status);

#endif
