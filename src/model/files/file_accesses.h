// The operations of MPI on files, from their issue to their effect. One is forced unless its order has been found to
// matter, as that of two accesses in atomic mode, or of two moves of a shared pointer, does.
#ifndef AISLINN_MODEL_FILES_FILE_ACCESSES_H
#define AISLINN_MODEL_FILES_FILE_ACCESSES_H

#include "model/state/state.h"

// The list of a complete request has these fields, and then the uses that its end closes.
enum { FILE_ACCESS_RESULT, FILE_ACCESS_DATA, FILE_ACCESS_FIELDS };

// Applies a RECORD_IO.
void file_accesses_issue(struct cursor *cursor, struct effect access);

// The index of the access of a request that isn't complete.
size_t file_accesses_find(const struct cursor *cursor, int rank, const struct request *request);

void file_accesses_offer(const struct cursor *cursor, int rank, struct choices *choices);
void file_accesses_take(struct cursor *cursor, int rank, size_t index);
bool file_accesses_take_forced(struct cursor *cursor);

// For whatever competes on files: any rank may still come first, and so may any access that is under way.
void file_accesses_need_rivals(const struct cursor *cursor, struct closure *closure);

// The rank hears that it is complete. The fields are the data of its completion.
void file_accesses_retire(struct cursor *cursor, int rank, const struct request *request);
struct word_list file_accesses_fields(const struct cursor *cursor, const struct request *request);

#endif
