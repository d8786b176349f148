// The tool has listed the words that lead to the buffer's block. One has a type if it lies in a variable, or in a
// block that a typed pointer leads to.
#include "variables/pointers.h"

#include <inttypes.h>

#include "debuginfo/expressions.h"
#include "support/invariant.h"
#include "variables/automatics.h"
#include "variables/statics.h"

struct search {
  const struct use *use;
  const struct link *links;
  size_t count;
  bool *is_typed; // by link
  struct pointers found;
};

// `word` lies at an offset in an object of this name and shape. Returns whether a pointer starts there.
static bool add(struct search *search, uint64_t word, const char *name, const struct shape *shape, uint64_t offset,
                bool is_parameter) {
  const struct shape *pointer = offset < shape->size ? shape_pointer_at(shape, offset) : NULL;
  if (!pointer) return false;
  const struct shape *target = shapes_target(search->use->scene.locals->shapes, pointer);
  struct text text;
  fputs(name, text_open(&text));
  shape_print_path(shape, offset, text.out);
  array_push(&search->found.all, {word, target ? shape_innermost(target) : NULL, text_close(&text), is_parameter});
  return true;
}

static void add_from_piece(struct search *search, const struct local *local, const struct shape *shape,
                           struct piece piece) {
  Dwarf_Die entry = local->entry;
  bool is_parameter = dwarf_tag(&entry) == DW_TAG_formal_parameter;
  switch (piece.kind) {
  case PIECE_LOST: break;
  case PIECE_COMPUTED: add(search, piece.word, local->name, shape, piece.offset, is_parameter); break;
  case PIECE_IN_MEMORY:
  case PIECE_IN_REGISTER:
    for (size_t i = 0; i < search->count; i++) {
      uint64_t offset = search->links[i].address - piece.word;
      if (offset < piece.size)
        search->is_typed[i] |=
            add(search, search->links[i].value, local->name, shape, piece.offset + offset, is_parameter);
    }
    break;
  }
}

static void add_from_local(struct search *search, size_t frame, const struct local *local) {
  const struct scene *scene = &search->use->scene;
  struct variable array;
  if (local->shape->varies && automatics_locate(search->use, frame, local, &array))
    add_from_piece(search, local, &array.shape, (struct piece){PIECE_IN_MEMORY, 0, array.shape.size, array.address});
  struct pieces pieces = {.scene = scene, .frame = frame, .local = local};
  while (pieces_next(&pieces)) add_from_piece(search, local, local->shape, pieces.piece);
  if (!local->shape->pointer.addr || pieces.piece.kind != PIECE_LOST) return;
  const struct shape *target = shapes_target(scene->locals->shapes, local->shape);
  if (target) array_push(&search->found.lost, shape_innermost(target));
}

static void add_from_variables(struct search *search) {
  const struct scene *scene = &search->use->scene;
  for (size_t frame = 0; frame < scene->depth; frame++) {
    array_each(local, &scene_layout(scene, frame)->locals) {
      if (local->name && use_has_declared(search->use, frame, local)) add_from_local(search, frame, local);
    }
  }
  struct variable variable;
  for (size_t i = 0; i < search->count; i++) {
    const struct link *link = &search->links[i];
    if (!link->block && statics_find(scene->locals, link->address, &variable))
      search->is_typed[i] |=
          add(search, link->value, variable.name, &variable.shape, link->address - variable.address, false);
  }
}

// The node of a list or a tree, or a class with virtual functions.
static bool is_base(struct shapes *shapes, const struct shape *shape, const struct shape *whole) {
  for (const struct member *member = shape->members; member < shape->members + shape->member_count; member++) {
    if (member->name && !strncmp(member->name, "_vptr", strlen("_vptr"))) return true;
    if (member->shape->pointer.addr && shapes_target(shapes, member->shape) == whole) return true;
    if (!member->name && is_base(shapes, member->shape, whole)) return true;
  }
  return false;
}

bool pointers_may_repeat(const struct use *use, const struct pointer *pointer, uint64_t block_end) {
  const struct shape *target = pointer->target;
  assert(target && target->size);
  if (target->kind != SHAPE_STRUCT) return true;
  return !target->open_end && (block_end - pointer->value) % target->size == 0 &&
         !is_base(use->scene.locals->shapes, target, target);
}

// Types a link in a block by a pointer to its element, or with `in_array` to an earlier element.
static bool add_from_block(struct search *search, const struct link *link, bool in_array) {
  array_each(each, &search->found.all) {
    struct pointer holder = *each;
    if (!holder.target || !holder.target->size || holder.value < link->block || holder.value > link->address) continue;
    uint64_t size = holder.target->size, index = (link->address - holder.value) / size;
    if (index && !(in_array && pointers_may_repeat(search->use, &holder, link->block_end))) continue;
    char *name = alloc_format("%s[%" PRIu64 "]", holder.name, index);
    bool added = add(search, link->value, name, holder.target, (link->address - holder.value) % size, false);
    free(name);
    if (added) return true;
  }
  return false;
}

static bool add_from_blocks(struct search *search, bool in_arrays) {
  bool added = false;
  for (size_t i = 0; i < search->count; i++)
    if (search->links[i].block && !search->is_typed[i])
      added |= search->is_typed[i] = add_from_block(search, &search->links[i], in_arrays);
  return added;
}

// Frames and registers are full of copies that the compiler has made.
static bool is_in_frames(const struct scene *scene, const struct link *link) {
  return !link->block && (link->address < GENERAL_REGISTERS * sizeof(uint64_t) || link->address >= scene->frames->sp);
}

struct pointers pointers_find(const struct use *use, const struct buffer_key *key, const struct link *links,
                              size_t count) {
  struct search search = {use, links, count, alloc_zeroed(count, sizeof(bool)), {.has_unknown = false}};
  add_from_variables(&search);
  while (add_from_blocks(&search, false) || add_from_blocks(&search, true)) continue;
  for (size_t i = 0; i < count; i++)
    search.found.has_unknown |= !search.is_typed[i] && links[i].value - key->block < key->block_end - key->block &&
                                !is_in_frames(&use->scene, &links[i]);
  free(search.is_typed);
  return search.found;
}

void pointers_free(struct pointers *pointers) {
  array_each(pointer, &pointers->all) free(pointer->name);
  free(pointers->all.items);
  free(pointers->lost.items);
}
