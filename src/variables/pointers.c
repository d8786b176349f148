// The tool has listed the words that lead to the buffer's block. One has a type if it lies in a variable, or in a
// block that a typed pointer leads to.
#include "variables/pointers.h"

#include <inttypes.h>

#include "debuginfo/declarations.h"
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

// What a word lies in.
struct container {
  const char *name;
  const struct shape *shape;
  size_t frame;
  bool is_parameter;
};

// The word lies at an offset in its container, and in memory at the link's address unless that is 0. Returns whether a
// pointer starts there.
static bool add(struct search *search, struct link word, struct container container, uint64_t offset) {
  const struct shape *shape = container.shape;
  const struct shape *pointer = offset < shape->size ? shape_pointer_at(shape, offset) : NULL;
  if (!pointer) return false;
  const struct shape *target = shapes_target(search->use->scene.locals->shapes, pointer);
  struct text text;
  fputs(container.name, text_open(&text));
  if (pointer->fortran.addr)
    declarations_print_path(&search->use->scene, container.frame, shape, offset, text.out);
  else
    shape_print_path(shape, offset, text.out);
  array_push(&search->found.all, {word.value,
                                  target ? shape_innermost(target) : NULL,
                                  text_close(&text),
                                  container.is_parameter,
                                  {pointer->fortran, container.frame, word.address}});
  return true;
}

// The rest of a descriptor that was taken apart doesn't follow its first word.
static void add_from_piece(struct search *search, struct container container, struct piece piece) {
  switch (piece.kind) {
  case PIECE_LOST: break;
  case PIECE_COMPUTED: add(search, (struct link){.value = piece.word}, container, piece.offset); break;
  case PIECE_IN_MEMORY:
  case PIECE_IN_REGISTER:
    for (size_t i = 0; i < search->count; i++) {
      struct link word = search->links[i];
      uint64_t offset = word.address - piece.word;
      if (piece.size < container.shape->size) word.address = 0;
      if (offset < piece.size) search->is_typed[i] |= add(search, word, container, piece.offset + offset);
    }
    break;
  }
}

// gfortran allocates an automatic array on the heap. A dummy argument may be a derived type that lies there.
static void add_resident(struct search *search, size_t frame, const struct local *local) {
  uint64_t address;
  if (!local->shape->fortran.addr || !local->shape->varies ||
      !expression_address(&search->use->scene, frame, local, &address) || address >= search->use->scene.frames->sp)
    return;
  const struct shape *element = shape_innermost(local->shape);
  if (local_is_parameter(local) && element->kind != SHAPE_STRUCT) return;
  array_push(&search->found.all, {address,
                                  element,
                                  alloc_format("%s", local->name),
                                  local_is_parameter(local),
                                  {local->shape->fortran, frame, 0}});
}

static void add_from_local(struct search *search, size_t frame, const struct local *local) {
  const struct scene *scene = &search->use->scene;
  struct container container = {local->name, local->shape, frame, local_is_parameter(local)};
  struct variable array;
  add_resident(search, frame, local);
  if (local->shape->varies && automatics_locate(search->use, frame, local, &array))
    add_from_piece(search, (struct container){local->name, &array.shape, frame, container.is_parameter},
                   (struct piece){PIECE_IN_MEMORY, 0, array.shape.size, array.address});
  struct pieces pieces = {.scene = scene, .frame = frame, .local = local};
  while (pieces_next(&pieces)) add_from_piece(search, container, pieces.piece);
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
      search->is_typed[i] |= add(search, *link, (struct container){variable.name, &variable.shape, 0, false},
                                 link->address - variable.address);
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
  Dwarf_Die declared = pointer->declaration.type;
  if (declared.addr && dwarf_tag(&declared) != DW_TAG_array_type) return false;
  return !target->open_end && (block_end - pointer->value) % target->size == 0 &&
         !is_base(use->scene.locals->shapes, target, target);
}

static char *name_element(const struct search *search, const struct pointer *array, uint64_t index) {
  if (!array->declaration.type.addr) return alloc_format("%s[%" PRIu64 "]", array->name, index);
  struct text text;
  fputs(array->name, text_open(&text));
  declarations_print_subscripts(&search->use->scene, &array->declaration, index, text.out);
  return text_close(&text);
}

// Types a link in a block by a pointer to its element, or with `in_array` to an earlier element.
static bool add_from_block(struct search *search, const struct link *link, bool in_array) {
  array_each(each, &search->found.all) {
    struct pointer holder = *each;
    if (!holder.target || !holder.target->size || holder.value < link->block || holder.value > link->address) continue;
    uint64_t size = holder.target->size, index = (link->address - holder.value) / size;
    if (index && !(in_array && pointers_may_repeat(search->use, &holder, link->block_end))) continue;
    char *name = name_element(search, &holder, index);
    bool added =
        add(search, *link, (struct container){name, holder.target, 0, false}, (link->address - holder.value) % size);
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
