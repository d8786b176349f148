// Each id is taken out of its entry and replaced by a name, and what is left counts as bytes. So a new flag is named
// without a change here, and a new word fails the assertion on its entry's size.
#include "model/part_names.h"

#include "files/answer.h"
#include "model/files/file_accesses.h"
#include "model/order/use_names.h"
#include "model/polling/loops.h"
#include "model/state/replies.h"
#include "model/state/saving.h"
#include "protocol/names.h"

struct part_names {
  struct model *model;
  name_list uses; // by id

  // Room to work in.
  struct part part;
  name_list ids, entries, lists;
};

struct part_names *part_names_new(struct model *model) {
  struct part_names *namer = alloc_zeroed(1, sizeof *namer);
  namer->model = model;
  return namer;
}

void part_names_free(struct part_names *namer) {
  saving_free_part(&namer->part);
  free(namer->uses.items);
  free(namer->ids.items);
  free(namer->entries.items);
  free(namer->lists.items);
  free(namer);
}

typedef struct name id_namer(struct part_names *namer, uint32_t id);

static struct name as_field(struct part_names *namer, uint32_t field) {
  return names_field(namer->model->store, field);
}

static struct name as_record(struct part_names *namer, uint32_t record) {
  return names_record(namer->model->store, record);
}

static struct name as_use(struct part_names *namer, uint32_t use) {
  return name_memoised(&namer->uses, use, use_names_of(namer->model, use));
}

static struct name as_clock(struct part_names *namer, uint32_t clock) {
  struct bytes counts = intern_get(&namer->model->clocks, clock);
  return name_of_bytes(counts.bytes, counts.size);
}

static struct name as_local(struct part_names *namer, uint32_t local) {
  const struct ranks *ranks = namer->model->ranks;
  struct name hash;
  memcpy(&hash, ranks_local_hash(ranks, local), sizeof hash);
  return NAME_OF(hash, as_record(namer, ranks_call(ranks, local)));
}

static struct name as_reply(struct part_names *namer, uint32_t reply) {
  return replies_name(namer->model, reply);
}

static struct name as_node(struct part_names *namer, uint32_t node) {
  return files_hash_node(namer->model->files, node);
}

static struct name as_image(struct part_names *namer, uint32_t image) {
  return image_name(&namer->model->images, image);
}

// A list that has no ids.
static struct name as_numbers(struct part_names *namer, uint32_t list) {
  struct bytes numbers = intern_get(&namer->model->lists, list);
  return name_of_bytes(numbers.bytes, numbers.size);
}

static void take(struct part_names *namer, uint32_t *id, id_namer *name) {
  array_push(&namer->ids, name(namer, *id));
  *id = 0;
}

// The list's length stays in its place.
static struct word_list open_list(struct part_names *namer, uint32_t *list) {
  struct word_list items = intern_words(&namer->model->lists, *list);
  *list = (uint32_t)items.count;
  return items;
}

// Its items are of two kinds by turns.
static void take_list(struct part_names *namer, uint32_t *list, id_namer *even, id_namer *odd) {
  struct word_list items = open_list(namer, list);
  for (size_t i = 0; i < items.count; i++) array_push(&namer->ids, (i % 2 ? odd : even)(namer, items.items[i]));
}

static void take_file_blocks(struct part_names *namer, uint32_t *list) {
  struct word_list items = open_list(namer, list);
  for (size_t i = 0; i < items.count; i++)
    array_push(&namer->ids, (i < FILE_ACCESS_FIELDS ? as_field : as_use)(namer, items.items[i]));
}

static void take_result(struct part_names *namer, struct request *request) {
  switch (request->kind) {
  case REQUEST_RECEIVE:
    if (request->complete && !request->cancelled) take(namer, &request->send, as_record);
    assert(request->is_late <= 1);
    return;
  case REQUEST_JOIN: take_list(namer, &request->blocks, as_field, as_field); return;
  case REQUEST_ACCESS: take(namer, &request->fetched, as_field); return;
  case REQUEST_FILE: take_file_blocks(namer, &request->blocks); return;
  case REQUEST_SEND:
  case REQUEST_DRAIN:
  case REQUEST_SYNCHRONISATION: assert(!request->send); return;
  }
  UNREACHABLE();
}

static void take_from_request(struct part_names *namer, struct request *request) {
  take(namer, &request->record, as_record);
  take(namer, &request->clock, as_clock);
  take_result(namer, request);
}

static void take_from_message(struct part_names *namer, struct message *message) {
  take(namer, &message->record, as_record);
  take(namer, &message->clock, as_clock);
}

static void take_from_join(struct part_names *namer, struct join *join) {
  take(namer, &join->record, as_record);
  take(namer, &join->clock, as_clock);
}

static void take_from_access(struct part_names *namer, struct access *access) {
  take(namer, &access->record, as_record);
  take(namer, &access->use, as_use);
  take(namer, &access->clock, as_clock);
}

static void take_from_file_access(struct part_names *namer, struct file_access *access) {
  take(namer, &access->record, as_record);
  take(namer, &access->clock, as_clock);
}

static void take_from_file_handle(struct part_names *namer, struct file_handle *handle) {
  take(namer, &handle->record, as_record);
  take(namer, &handle->clock, as_clock);
  take(namer, &handle->node, as_node);
}

static void take_from_epoch(struct part_names *namer, struct epoch *epoch) {
  take(namer, &epoch->record, as_record);
  take(namer, &epoch->clock, as_clock);
}

static void take_from_notice(struct part_names *namer, struct notice *notice) {
  take(namer, &notice->record, as_record);
  take(namer, &notice->clock, as_clock);
}

static void take_from_open_use(struct part_names *namer, struct open_use *open) {
  take(namer, &open->use, as_use);
  take(namer, &open->access, as_record);
  take(namer, &open->observer, as_use);
  take(namer, &open->clock, as_clock);
}

static void take_from_remote_write(struct part_names *namer, struct remote_write *write) {
  take(namer, &write->use, as_use);
  take(namer, &write->clock, as_clock);
  take(namer, &write->undelivered, as_use);
}

static void take_from_service(struct part_names *namer, struct service *service) {
  take(namer, &service->record, as_record);
  take(namer, &service->clock, as_clock);
  take_list(namer, &service->steps, as_reply, as_numbers);
  take_list(namer, &service->sends, as_record, as_record);
  take(namer, &service->slots, as_numbers);
}

static void take_from_region(struct part_names *namer, struct region *region) {
  take(namer, &region->record, as_record);
  take(namer, &region->first_store, as_field);
  take(namer, &region->clock, as_clock);
}

static void take_from_failed_poll(struct part_names *namer, struct failed_poll *poll) {
  if (loops_poll_is_call(poll->call)) take(namer, &poll->call, as_record);
}

static void take_from_shadow(struct part_names *namer, struct shadow *shadow) {
  take(namer, &shadow->local, as_local);
  take(namer, &shadow->stack, as_field);
}

static void take_from_sample(struct part_names *namer, struct sample *sample) {
  take(namer, &sample->call, as_record);
  take(namer, &sample->origin, as_local);
  take_list(namer, &sample->sends, as_record, as_record);
  take_list(namer, &sample->third, as_record, as_reply);
}

// One that is dropped no longer says of which kind it was.
static void take_from_fact(struct part_names *namer, struct fact *fact) {
  take(namer, &fact->observer, fact->use ? as_use : as_record);
  take(namer, &fact->record, as_record);
  take(namer, &fact->use, as_use);
}

static void take_from_thread(struct part_names *namer, struct thread *thread) {
  take(namer, &thread->record, as_record);
  take(namer, &thread->call, as_record);
}

// For each type of entry: the bytes that its function above knows of, and whether ids decide on the order of its list.
// clang-format off
enum {
  KNOWN_request = 20,      BY_ID_request = false,
  KNOWN_message = 16,      BY_ID_message = false,
  KNOWN_join = 12,         BY_ID_join = false,
  KNOWN_access = 16,       BY_ID_access = false,
  KNOWN_file_access = 8,   BY_ID_file_access = false,
  KNOWN_file_handle = 12,  BY_ID_file_handle = false,
  KNOWN_epoch = 12,        BY_ID_epoch = false,
  KNOWN_notice = 12,       BY_ID_notice = false,
  KNOWN_open_use = 20,     BY_ID_open_use = true,
  KNOWN_remote_write = 12, BY_ID_remote_write = true,
  KNOWN_service = 28,      BY_ID_service = false,
  KNOWN_region = 12,       BY_ID_region = false,
  KNOWN_failed_poll = 8,   BY_ID_failed_poll = false,
  KNOWN_shadow = 12,       BY_ID_shadow = false,
  KNOWN_sample = 20,       BY_ID_sample = false,
  KNOWN_fact = 16,         BY_ID_fact = false,
  KNOWN_thread = 8,        BY_ID_thread = false,
};
// clang-format on

static void end_entry(struct part_names *namer, const void *rest, size_t size) {
  array_push(&namer->ids, name_of_bytes(rest, size));
  array_push(&namer->entries, name_of_list(namer->ids.items, namer->ids.count));
  namer->ids.count = 0;
}

static void end_list(struct part_names *namer, bool is_by_id) {
  name_list *entries = &namer->entries;
  array_push(&namer->lists, !entries->count ? name_of_number(0)
                            : is_by_id      ? name_of_set(entries->items, entries->count)
                                            : name_of_list(entries->items, entries->count));
  entries->count = 0;
}

#define DEFINE_ADD_LIST(type, name, saved)                                                                             \
  static void add_##name(struct part_names *namer) {                                                                   \
    _Static_assert((saved) == KNOWN_##type, "a new member that is an id must be taken out");                           \
    array_each(entry, &namer->part.name) {                                                                             \
      take_from_##type(namer, entry);                                                                                  \
      end_entry(namer, entry, saved);                                                                                  \
    }                                                                                                                  \
    end_list(namer, BY_ID_##type);                                                                                     \
  }
LISTS(DEFINE_ADD_LIST)
DEFINE_ADD_LIST(message, messages, offsetof(struct message, event))

struct name part_names_of(struct part_names *namer, uint32_t id) {
  struct part *part = &namer->part;
  saving_read_part(namer->model, id, part);
  namer->lists.count = 0;
  array_push(&namer->lists, as_local(namer, part->local));
  array_push(&namer->lists, as_clock(namer, part->clock));
  array_push(&namer->lists, as_image(namer, part->memory));
#define ADD_LIST(type, name, saved) add_##name(namer);
  LISTS(ADD_LIST)
  add_messages(namer);
  array_push(&namer->lists, name_of_bytes(part->destinations.items, part->destinations.count * sizeof(uint32_t)));
  return name_of_list(namer->lists.items, namer->lists.count);
}
