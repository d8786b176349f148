// The file system that the ranks see. It answers their calls as Linux would, and says what each call has used; whether
// that is in order is up to the model.
#ifndef AISLINN_FILES_FILES_H
#define AISLINN_FILES_FILES_H

#include <jansson.h>

#include "files/answer.h"
#include "protocol/store.h"
#include "support/image.h"
#include "support/watch.h"

// Standard input can be read only once, so it is shared with `beside`, unless that is NULL.
struct files *files_new(const struct store *store, struct images *images, const struct files *beside);
void files_free(struct files *files);

// Answers a RECORD_FILE, or a RECORD_IO that has a slot. `changes` is the image of what the ranks have changed in this
// state, 0 at the start. The watch ends a wait for standard input. The answer is valid until the next.
const struct file_answer *files_answer(struct files *files, uint32_t *changes, int rank, uint32_t record,
                                       struct watch *watch);

// See export.h.
json_t *files_export(struct files *files, uint32_t changes, int folder);

struct common *files_common(const struct files *files);

const char *files_name_path(const struct files *files, uint32_t name);
const char *files_node_path(const struct files *files, uint32_t node);

#endif
