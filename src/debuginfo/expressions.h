// Evaluates DWARF expressions in a frame of a scene. What needs more than the scene shows has no result.
#ifndef AISLINN_DEBUGINFO_EXPRESSIONS_H
#define AISLINN_DEBUGINFO_EXPRESSIONS_H

#include "debuginfo/scene.h"

enum piece_kind { PIECE_LOST, PIECE_IN_MEMORY, PIECE_IN_REGISTER, PIECE_COMPUTED };

// A part of a variable. An optimiser may keep each member of a struct in a place of its own.
struct piece {
  enum piece_kind kind;
  uint64_t offset, size; // within the variable
  uint64_t word;         // where its bytes lie, also for a register; or the value that was computed
};

// Walks over the pieces of a variable. `next` and `piece` start as zero.
struct pieces {
  const struct scene *scene;
  size_t frame;
  const struct local *local;
  size_t next; // operation
  struct piece piece;
};

bool pieces_next(struct pieces *pieces);

// The address of a variable that lies in memory as a whole.
bool expression_address(const struct scene *scene, size_t frame, const struct local *local, uint64_t *address);

// The value of a number or a pointer.
bool expression_load(const struct scene *scene, size_t frame, const struct local *local, uint64_t *value);

// What a frame has passed in a register to the function that it is calling.
bool expression_argument(const struct scene *scene, size_t frame, uint64_t wanted, uint64_t *value);

// The result of an expression that stands for a value, such as the bound of an array.
bool expression_value(const struct scene *scene, size_t frame, const struct expression *expression, uint64_t *value);

#endif
