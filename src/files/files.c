#include "files/files.h"

#include "files/common.h"
#include "files/export.h"
#include "files/hashes.h"
#include "files/io.h"
#include "files/nodes.h"
#include "files/paths.h"
#include "support/invariant.h"

enum { FIELD_REQUEST, FIELD_PATH, FIELD_DATA };

_Static_assert((int)FIELD_DATA == IO_DATA, "both kinds of record have their data in one place");

struct files {
  const struct store *store;
  struct overlay overlay;
  struct common own, *common;
  struct file_answer answer;
};

struct files *files_new(const struct store *store, struct images *images, const struct files *beside) {
  struct files *files = alloc_zeroed(1, sizeof *files);
  files->store = store;
  files->common = beside ? beside->common : &files->own;
  overlay_init(&files->overlay, images, &files->common->kernel, &files->common->disk);
  return files;
}

void files_free(struct files *files) {
  overlay_free(&files->overlay);
  common_free(&files->own);
  free(files->answer.data.items);
  free(files->answer.uses.items);
  free(files->answer.refusal);
  free(files);
}

static int64_t perform(struct files *files, struct file_call *call, struct watch *watch) {
  uint32_t node = call->request.node;
  switch ((enum file_operation)call->request.operation) {
  case FILE_OPEN: return paths_open(call);
  case FILE_STAT: return paths_stat(call);
  case FILE_ACCESS: return paths_access(call);
  case FILE_READ_LINK: return paths_read_link(call);
  case FILE_MAKE_FOLDER: return paths_make_folder(call);
  case FILE_REMOVE: return paths_remove(call);
  case FILE_RENAME: return paths_rename(call);
  case FILE_LIST: return paths_list(call);
  case FILE_CHANGE_MODE: return paths_change_mode(call);
  case FILE_ENTER: return paths_enter(call);
  case FILE_MEASURE: return nodes_measure(call, node);
  case FILE_RESIZE: return node ? nodes_resize(call, node, call->request.size) : paths_resize(call);
  case FILE_READ: return nodes_read(call);
  case FILE_WRITE: return nodes_write(call);
  case FILE_COPY: return nodes_copy(call);
  case FILE_LINK: return paths_link(call);
  case FILE_MAKE_LINK: return paths_make_link(call);
  case FILE_LOCK: break; // the model keeps the locks
  case FILE_INPUT: return common_read_input(files->common, call, watch);
  case FILE_PLACE: return common_place_library(files->common, call);
  }
  UNREACHABLE();
}

const struct file_answer *files_answer(struct files *files, uint32_t *changes, int rank, uint32_t record,
                                       struct watch *watch) {
  bool is_io = record_kind(files->store, record) == RECORD_IO;
  assert(is_io || record_kind(files->store, record) == RECORD_FILE);
  struct file_answer *answer = &files->answer;
  free(answer->refusal);
  answer->refusal = NULL;
  answer->reply = (struct file_reply){0};
  answer->data.count = answer->uses.count = 0;
  struct file_call call = {.overlay = &files->overlay,
                           .rank = rank,
                           .data = record_bytes(files->store, record, FIELD_DATA),
                           .answer = answer,
                           .reply = &answer->reply};
  files->overlay.changes = changes;
  if (is_io) {
    answer->reply.result =
        io_perform(&call, record_head(files->store, record), record_bytes(files->store, record, IO_SUBJECT));
  } else {
    call.request = *(const struct file_request *)record_head(files->store, record);
    call.request.node = files_aliased_node(files, call.request.node);
    call.path = record_text(files->store, record, FIELD_PATH);
    answer->reply.result = perform(files, &call, watch);
  }
  answer->reply.node = hashes_node_alias(&files->overlay, answer->reply.node);
  files->overlay.changes = NULL;
  free(call.path);
  return answer;
}

json_t *files_export(struct files *files, uint32_t changes, int folder) {
  files->overlay.changes = &changes;
  json_t *outcome = export_changes(&files->overlay, folder);
  files->overlay.changes = NULL;
  return outcome;
}

struct common *files_common(const struct files *files) {
  return files->common;
}

const char *files_name_path(const struct files *files, uint32_t name) {
  return overlay_name(&files->overlay, name)->path;
}

const char *files_node_path(const struct files *files, uint32_t node) {
  return overlay_node_path(&files->overlay, node);
}

uint32_t files_aliased_node(const struct files *files, uint32_t alias) {
  return hashes_aliased_node(&files->overlay, alias);
}

struct name files_hash_name(const struct files *files, uint32_t name) {
  return hashes_of_name(&files->overlay, name);
}

struct name files_hash_node(const struct files *files, uint32_t node) {
  return hashes_of_node(&files->overlay, node);
}

struct name files_hash_changes(const struct files *files, uint32_t changes) {
  return hashes_of_changes(&files->overlay, changes);
}
