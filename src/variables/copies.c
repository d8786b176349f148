// A copy on the heap is allocated by the calling statement itself, or by libgfortran for it. One on the stack lies in
// the calling frame, outside all variables.
#include "variables/copies.h"

#include "variables/automatics.h"
#include "variables/callers.h"

static struct verdict word_copy(const struct use *use, struct actual actual) {
  struct text text;
  fprintf(text_open(&text),
          "%s keeps the address of %s, but gets a temporary that is gone when the call returns: ", use->function,
          use->parameter);
  if (phrase_is_empty(actual.text))
    fputs("the compiler has copied a section that isn't contiguous, or the value of an expression", text.out);
  else if (actual.operand.variable.addr)
    fprintf(text.out,
            "the compiler has copied '%.*s', which isn't contiguous or may not be. Pass its first element, "
            "with a datatype that has its strides",
            PHRASE(actual.text));
  else
    fprintf(text.out, "the compiler has copied the value of '%.*s'. Assign that to a variable", PHRASE(actual.text));
  return verdict_finding(FINDING_COPIED_ARGUMENT, text_close(&text));
}

static bool begins_with(const char *text, const char *start) {
  return text && !strncmp(text, start, strlen(start));
}

// What compiled code calls to make a copy and to end it. libgfortran may be linked statically.
static bool is_helper(const struct place *place) {
  const char *module = place->module ? basename(place->module) : NULL;
  return place->internal || begins_with(module, "libc.so") || begins_with(module, "libgfortran") ||
         begins_with(place->function, "_gfortran");
}

// The frame for which any such helpers work, if that is in Fortran with debug information; or the stack's depth.
static size_t first_in_fortran(const struct use *use, struct stack stack) {
  size_t frame = 0;
  while (frame < stack.depth && is_helper(places_at(use->places, stack.pcs[frame]).places)) frame++;
  if (frame == stack.depth) return frame;
  const struct layout *layout = locals_at(use->scene.locals, stack.pcs[frame]);
  return layout->is_described && layout->is_fortran ? frame : stack.depth;
}

// The statement that two places in one function share, or with `is_shared` alone their line and column.
static const struct statement *shared_statement(const struct use *use, uint64_t pc, uint64_t call, bool *is_shared) {
  const struct layout *layout = locals_at(use->scene.locals, pc);
  struct inlining own = places_at(use->places, pc), calls = places_at(use->places, call);
  *is_shared = layout->function.addr == locals_at(use->scene.locals, call)->function.addr && own.count <= calls.count;
  for (size_t i = 0; *is_shared && i + 1 < own.count; i++)
    *is_shared = own.places[i].line == calls.places[i].line && own.places[i].column == calls.places[i].column;
  if (!*is_shared) return NULL;
  const struct place *place = &own.places[own.count - 1], *other = &calls.places[own.count - 1];
  struct scopes scopes;
  scopes_read(&scopes, layout);
  struct source_form form = compilers_form(&scopes.function);
  const struct statement *statement = statements_at(use->statements, place, form);
  *is_shared = place->line && place->line == other->line && place->column == other->column;
  bool is_single = statement && !strchr(statement->text, ';');
  return is_single && statement == statements_at(use->statements, other, form) ? statement : NULL;
}

// A macro may hold an allocation and a call, which then have one line, but not one column.
static bool was_allocated_for_call(const struct use *use, const struct caller *caller, struct stack allocated) {
  size_t frame = first_in_fortran(use, allocated);
  uint64_t call = use->scene.frames[caller->frame].pc;
  if (frame == allocated.depth || places_at(use->places, allocated.pcs[frame]).count != caller->inlining + 1)
    return false;
  bool has_same_place;
  const struct statement *statement = shared_statement(use, allocated.pcs[frame], call, &has_same_place);
  return has_same_place || (statement && statement == caller->statement);
}

enum holding { HELD_BY_NONE, HELD_MAYBE, HELD };

// A variable that lends its slot holds the buffer only if the call names it. One that has no place may be anywhere,
// and so may a dummy argument that an inlined call has got.
static enum holding holding_of(const struct use *use, size_t frame, const struct local *local) {
  struct variable variable;
  const struct statement *statement = local->name ? use_statement(use, frame, local) : NULL;
  bool may_be_named = local->name && (!statement || phrase_names(phrase_of(statement->text), local->name));
  if (automatics_locate(use, frame, local, &variable)) {
    bool may_reach = variable.shape.open_end && variable.address <= use->head.first;
    if (!variable_holds(&variable, use->head.first)) return may_reach && may_be_named ? HELD_MAYBE : HELD_BY_NONE;
    return may_be_named || !scene_layout(&use->scene, frame)->liberties.shares_slots ? HELD : HELD_MAYBE;
  }
  bool is_lost = !local_is_parameter(local) && !local->location.count && local->shape->element;
  return is_lost && may_be_named && local->in_scope ? HELD_MAYBE : HELD_BY_NONE;
}

static enum holding holding_in(const struct use *use, size_t frame) {
  enum holding most = HELD_BY_NONE;
  array_each(local, &scene_layout(&use->scene, frame)->locals) {
    enum holding own = holding_of(use, frame, local);
    if (own > most) most = own;
  }
  return most;
}

// A variable of its own that isn't a section is never copied. A function's result may be a pointer.
static bool may_be_copied(struct operand operand) {
  return operand.variable.addr ? operand.is_section : operand.type != NULL;
}

// What an inlined procedure has got may be a copy that lasts until that returns, which the lifetimes then judge.
static struct verdict judge_on_stack(const struct use *use, const struct caller *caller) {
  enum holding holding = holding_in(use, caller->frame);
  if (holding == HELD) return verdict_fine();
  struct actual actual = callers_buffer(use, caller);
  Dwarf_Die variable = actual.operand.variable;
  if (caller->inlining && variable.addr && dwarf_tag(&variable) == DW_TAG_formal_parameter) return verdict_fine();
  bool is_value = !variable.addr && actual.operand.type;
  if (is_value || (holding == HELD_BY_NONE && may_be_copied(actual.operand))) return word_copy(use, actual);
  return actual.operand.is_whole || actual.operand.is_scalar ? verdict_fine() : verdict_unknown(BOUND_LIFETIME);
}

struct verdict copies_judge(const struct use *use, struct stack allocated) {
  struct caller caller;
  if (!callers_find(use, &caller)) return verdict_fine(); // the buffer's own record says what is unknown
  if (allocated.depth)
    return was_allocated_for_call(use, &caller, allocated) ? word_copy(use, callers_buffer(use, &caller))
                                                           : verdict_fine();
  return scene_frame_at(&use->scene, use->head.first) == caller.frame ? judge_on_stack(use, &caller) : verdict_fine();
}

static char *word_ended(int line) {
  return alloc_format("the compiler has copied an argument of the call in line %d, a section that isn't contiguous or "
                      "the value of an expression. That call returns while MPI still has the copy's address",
                      line);
}

// The line of the first place in its function, outside all inlined calls; or 0 if the second has it too.
static int line_left(const struct use *use, uint64_t then, uint64_t now) {
  struct inlining before = places_at(use->places, then), after = places_at(use->places, now);
  return before.places[0].line != after.places[0].line ? before.places[0].line : 0;
}

struct verdict copies_judge_ended(const struct use *then, size_t frame, uint64_t now) {
  int line = line_left(then, then->scene.frames[frame].pc, now);
  enum holding holding = line ? holding_in(then, frame) : HELD;
  if (holding != HELD_BY_NONE) return holding == HELD ? verdict_fine() : verdict_unknown(BOUND_LIFETIME);
  struct verdict verdict = verdict_finding(FINDING_COPIED_ARGUMENT, word_ended(line));
  verdict.is_passing = then->head.event == BUFFER_RELEASED; // the place of a release is in the surroundings
  return verdict;
}

// Stacks may have been cut, so they are compared as far as both go.
static bool have_same_callers(struct stack left, size_t in_left, struct stack right, size_t in_right) {
  while (++in_left < left.depth && ++in_right < right.depth)
    if (left.pcs[in_left] != right.pcs[in_right]) return false;
  return true;
}

char *copies_explain(const struct use *use, struct stack access, struct stack begun) {
  size_t frame = first_in_fortran(use, access);
  for (size_t i = 0; frame < access.depth && i < begun.depth; i++) {
    bool has_same_place;
    if (!have_same_callers(access, frame, begun, i)) continue;
    shared_statement(use, access.pcs[frame], begun.pcs[i], &has_same_place);
    struct inlining inlining = places_at(use->places, access.pcs[frame]);
    if (has_same_place) return word_ended(inlining.places[inlining.count - 1].line);
  }
  return NULL;
}
