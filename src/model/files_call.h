// What the parts of the file system share while they answer one call.
#ifndef AISLINN_MODEL_FILES_CALL_H
#define AISLINN_MODEL_FILES_CALL_H

#include "model/files_overlay.h"
#include "model/state.h"
#include "protocol/files.h"

// Who has used a node, or a name in a folder, in any state. Each is 1 + a rank, 0 for none, or SEVERAL_USERS.
struct file_users {
  uint32_t any, changing;
};

#define SEVERAL_USERS UINT32_MAX

struct files {
  struct overlay overlay;
  struct intern uses;
  ARRAY(struct file_users) node_users, name_users, list_users;
  ARRAY(char) input; // standard input, as far as it was read
  bool input_ended;
  ARRAY(char) data; // of the reply
};

struct file_call {
  struct model *model;
  struct files *files;
  struct overlay *overlay;
  int rank;
  struct file_request request;
  char *path;
  struct bytes data;
  struct file_reply reply;
};

// files_uses.c: notes the call's uses, and halts the model if one conflicts with another rank's that isn't known.

// Opening with O_CREAT gives the same result whichever rank comes first, so those uses don't conflict with each other.
enum file_use_kind { USE_READS, USE_CHANGES, USE_CREATES_IF_MISSING, USE_FINDS_CREATED };

#define TO_THE_END UINT64_MAX

void files_use_bytes(struct file_call *call, uint32_t node, uint64_t start, uint64_t end, enum file_use_kind kind);
void files_use_name(struct file_call *call, uint32_t name, enum file_use_kind kind);
void files_use_list(struct file_call *call, uint32_t folder);

// Halts the model. Takes the reason, which says what the rank does.
void files_give_up(struct file_call *call, char *reason);

// The path at which a node was made.
const char *files_node_path(const struct file_call *call, uint32_t node);

// The operations return the reply's result. Those on paths are in files_paths.c, and FILE_INPUT in files_input.c.
int64_t files_open(struct file_call *call);
int64_t files_stat(struct file_call *call);
int64_t files_access(struct file_call *call);
int64_t files_read_link(struct file_call *call);
int64_t files_make_folder(struct file_call *call);
int64_t files_remove(struct file_call *call);
int64_t files_rename(struct file_call *call);
int64_t files_list(struct file_call *call);
int64_t files_change_mode(struct file_call *call);
int64_t files_enter(struct file_call *call);
int64_t files_resize_path(struct file_call *call);
int64_t files_input(struct file_call *call);

// files.c
void files_describe(struct file_call *call, uint32_t node);
int64_t files_measure(struct file_call *call, uint32_t node);
int64_t files_resize(struct file_call *call, uint32_t node, uint64_t size);

// Adds room for bytes to the reply's data.
void *files_reply_room(struct file_call *call, size_t size);

#endif
