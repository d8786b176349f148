#include "mpi/bindings/stand_ins.h"

#include <string.h>

#include "mpi/buffers/buffer_checks.h"
#include "mpi/requests/status.h"

// No text that the library gives is longer.
enum { TEXT_ROOM = MPI_MAX_INFO_VAL + 1 };

size_t stand_in_width(const struct argument *argument) {
  const struct conversion *conversion = argument->conversion;
  if (argument->language != LANGUAGE_C) return conversion->fortran_width;
  return meaning_is_handle(conversion->meaning) ? dialect_handle_size(LANGUAGE_C, conversion->meaning)
                                                : conversion->width;
}

static void *install(struct stand_in_room *room, struct argument *argument, int64_t count, size_t size) {
  void *ours = count * size <= sizeof room->single ? &room->single : allocate(count, size);
  *room = (struct stand_in_room){{.next = current->stand_ins, .ours = ours}, argument, .count = count};
  current->stand_ins = &room->head;
  argument->ours = (intptr_t)ours;
  return ours;
}

// An array of known length is checked before it is read, and another when the implementation knows what it uses.
static void *install_array(struct stand_in_room *room, struct argument *argument, int64_t count, size_t their_size,
                           size_t our_size) {
  const struct conversion *conversion = argument->conversion;
  void *theirs = (void *)argument->theirs;
  if (!conversion->is_bound)
    check_elements(theirs, count, their_size, conversion->direction == DIRECTION_IN ? USE_LOAD : USE_STORE,
                   argument->name);
  void *ours = install(room, argument, count, our_size);
  if (conversion->is_bound) room->head.unchecked = (struct numbers){theirs, their_size};
  return ours;
}

static int64_t unset_number(size_t width) {
  return width == sizeof(int) ? UNSET_INT : INT64_MIN;
}

static int64_t number_in(const struct argument *argument, int64_t index) {
  struct numbers theirs = {(void *)argument->theirs, stand_in_width(argument)};
  return dialect_in(argument->language, argument->conversion->meaning, number_at(theirs, index));
}

// An address that doesn't fit an integer is cut, as in other libraries: the difference of two is still right.
static void give_numbers(const struct stand_in *head) {
  const struct stand_in_room *room = (const struct stand_in_room *)head;
  const struct argument *argument = room->argument;
  const struct conversion *conversion = argument->conversion;
  struct numbers ours = {head->ours, conversion->width}, theirs = {(void *)argument->theirs, stand_in_width(argument)};
  for (int64_t i = 0; i < room->count; i++) {
    int64_t value = number_at(ours, i);
    if (value == (conversion->direction == DIRECTION_OUT ? unset_number(ours.width) : number_in(argument, i))) continue;
    value = dialect_out(argument->language, conversion->meaning, value);
    number_set(theirs, i, theirs.width == sizeof(int) ? (int)value : value);
  }
}

static void provide_numbers(struct stand_in_room *room, struct argument *argument, int64_t count) {
  const struct conversion *conversion = argument->conversion;
  size_t width = stand_in_width(argument);
  if (width == conversion->width && !dialect_differs(argument->language, conversion->meaning)) return;
  struct numbers ours = {install_array(room, argument, count, width, conversion->width), conversion->width};
  for (int64_t i = 0; i < count; i++)
    number_set(ours, i, conversion->direction == DIRECTION_OUT ? unset_number(ours.width) : number_in(argument, i));
  // Before mpi_f08, the first argument of MPI_Buffer_detach is any variable, and is left alone.
  bool is_unused = conversion->meaning == MEANING_BUFFER && argument->language == LANGUAGE_FORTRAN;
  if (conversion->direction & DIRECTION_OUT && !is_unused) room->head.give = give_numbers;
}

static void give_statuses(const struct stand_in *head) {
  const struct stand_in_room *room = (const struct stand_in_room *)head;
  for (int64_t i = 0; i < room->count; i++)
    status_export((const MPI_Status *)head->ours + i, (char *)room->argument->theirs + i * abi.status.size);
}

static void provide_statuses(struct stand_in_room *room, struct argument *argument, int64_t count) {
  if (abi.is_standard) return;
  MPI_Status *ours = install_array(room, argument, count, abi.status.size, sizeof *ours);
  if (argument->conversion->direction == DIRECTION_IN) {
    assert(count == 1);
    *ours = status_import((const void *)argument->theirs);
    return;
  }
  for (int64_t i = 0; i < count; i++) ours[i] = UNSET_STATUS;
  room->head.give = give_statuses;
}

// Fortran's strings are padded with blanks. In the keys and values of an info, leading ones don't count either.
static void provide_string(struct stand_in_room *room, struct argument *argument) {
  const char *text = (const char *)argument->theirs;
  size_t length = argument->length;
  while (length && text[length - 1] == ' ') length--;
  if (!strncmp(entry_name(), "MPI_Info_", strlen("MPI_Info_")))
    for (; length && *text == ' '; length--) text++;
  memcpy(install(room, argument, (int64_t)length + 1, 1), text, length);
}

static void give_text(const struct stand_in *head) {
  const struct argument *argument = ((const struct stand_in_room *)head)->argument;
  size_t length = strnlen(head->ours, TEXT_ROOM);
  if (length == TEXT_ROOM) return;
  if (length > argument->length) length = argument->length;
  memset(mempcpy((char *)argument->theirs, head->ours, length), ' ', argument->length - length);
}

// It has no terminator until the call has written it.
static void provide_text(struct stand_in_room *room, struct argument *argument) {
  memset(install(room, argument, TEXT_ROOM, 1), ' ', TEXT_ROOM);
  room->head.give = give_text;
}

void stand_in_provide(struct stand_in_room *room, struct argument *argument, int64_t count) {
  switch (argument->conversion->passing) {
  case PASS_VALUE:
  case PASS_ADDRESS: break;
  case PASS_NUMBERS: provide_numbers(room, argument, count); break;
  case PASS_STATUSES: provide_statuses(room, argument, count); break;
  case PASS_STRING:
    if (argument->language == LANGUAGE_C) break;
    (argument->conversion->direction == DIRECTION_IN ? provide_string : provide_text)(room, argument);
  }
}

void stand_ins_free(void) {
  for (struct stand_in *each = current->stand_ins; each; each = each->next)
    if (each->ours != &((struct stand_in_room *)each)->single) guest_free(each->ours);
  current->stand_ins = NULL;
}
