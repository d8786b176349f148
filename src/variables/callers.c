#include "variables/callers.h"

#include "protocol/function_table.h"

// Fortran has one name for a function and its large-count form.
static struct phrase procedure_of(const struct use *use) {
  struct phrase name = phrase_of(use->function);
  if (use->row && use->row->large) name.end -= strlen("_c");
  return name;
}

bool callers_find(const struct use *use, struct caller *caller) {
  size_t frame = use_calling_frame(use);
  if (frame == use->scene.depth || !scene_layout(&use->scene, frame)->is_fortran) return false;
  const struct layout *layout = scene_layout(&use->scene, frame);
  struct inlining inlining = places_at(use->places, layout->pc);
  *caller = (struct caller){.frame = frame, .inlining = inlining.count - 1};
  scopes_read(&caller->scopes, layout);
  caller->form = compilers_form(&caller->scopes.function);
  const struct statement *statement = statements_at(use->statements, &inlining.places[caller->inlining], caller->form);
  if (statement && !statement->is_interrupted &&
      phrase_find_call(phrase_of(statement->text), procedure_of(use), &caller->arguments))
    caller->statement = statement;
  return true;
}

struct actual callers_read(const struct use *use, const struct caller *caller, struct phrase text) {
  struct context context = {&caller->scopes, use->scene.locals->shapes, caller->form};
  return (struct actual){text, operands_read(&context, text)};
}

// The functions that have buffers have the same parameters in Fortran as in C.
struct actual callers_buffer(const struct use *use, const struct caller *caller) {
  struct phrase rest = caller->arguments;
  const struct parameter_row *parameter = caller->statement && use->row ? use->row->parameters : NULL;
  for (; parameter && parameter->name && !phrase_is_empty(rest); parameter++) {
    struct phrase text = phrase_take_item(&rest, ','), keyword = phrase_take_keyword(&text);
    if (phrase_is(phrase_is_empty(keyword) ? phrase_of(parameter->name) : keyword, use->parameter))
      return callers_read(use, caller, text);
  }
  return (struct actual){.text = phrase_of("")};
}
