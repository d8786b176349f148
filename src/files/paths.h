// The operations on paths, with the results that Linux gives. The disk's permissions hold; those of new files don't.
#ifndef AISLINN_FILES_PATHS_H
#define AISLINN_FILES_PATHS_H

#include "files/call.h"

int64_t paths_open(struct file_call *call);
int64_t paths_stat(struct file_call *call);
int64_t paths_access(struct file_call *call);
int64_t paths_read_link(struct file_call *call);
int64_t paths_make_folder(struct file_call *call);
int64_t paths_link(struct file_call *call);
int64_t paths_make_link(struct file_call *call);
int64_t paths_remove(struct file_call *call);
int64_t paths_rename(struct file_call *call);
int64_t paths_list(struct file_call *call);
int64_t paths_change_mode(struct file_call *call);
int64_t paths_enter(struct file_call *call);
int64_t paths_resize(struct file_call *call);

#endif
