#include "causes/chronicle.h"

struct envelope envelope_of(const struct store *store, uint32_t record) {
  enum record_kind kind = record_kind(store, record);
  if (kind == RECORD_SEND) {
    const struct send_head *head = record_head(store, record);
    return (struct envelope){ROLE_SEND, head->context, head->destination, head->tag};
  }
  if (kind == RECORD_RECEIVE) {
    const struct receive_head *head = record_head(store, record);
    return (struct envelope){ROLE_RECEIVE, head->context, head->claimed ? ANY_RANK : head->source, head->tag};
  }
  if (kind == RECORD_PROBE) {
    const struct probe_head *head = record_head(store, record);
    return (struct envelope){ROLE_RECEIVE, head->context, head->source, head->tag};
  }
  if (kind != RECORD_JOIN) return (struct envelope){.role = ROLES};
  return (struct envelope){ROLE_JOIN, ((const struct join_head *)record_head(store, record))->context, NO_RANK, 0};
}

static struct entry *find(const struct chronicle *chronicle, uint32_t event) {
  size_t index = array_first_from(&chronicle->entries, event, event);
  struct entry *entry = index < chronicle->entries.count ? &chronicle->entries.items[index] : NULL;
  return entry && entry->event == event ? entry : NULL;
}

const struct entry *chronicle_find(const struct chronicle *chronicle, uint32_t event) {
  return find(chronicle, event);
}

static uint32_t place_of(struct chronicle *chronicle, uint32_t site) {
  struct store *store = chronicle->findings->store;
  array_extend(&chronicle->places, (size_t)site + 1);
  if (chronicle->places.items[site]) return chronicle->places.items[site];
  uint32_t stack = findings_source_stack(chronicle->findings, site_stack(store, site));
  uint32_t key[] = {stack, (uint32_t)site_call(store, site)->function};
  return chronicle->places.items[site] = intern_add_words(&store->fields, key, sizeof key / sizeof *key);
}

static void note_event(void *context, const struct event *event) {
  struct chronicle *chronicle = context;
  bool is_call = event->kind == EVENT_CALL;
  if (is_call)
    array_push(&chronicle->entries,
               {event->id, event->site, place_of(chronicle, event->site), event->ordinal, .rank = event->rank});
  if (event->kind == EVENT_EXIT) array_push(&chronicle->entries, {event->id, .ordinal = 1, .rank = event->rank});
  if (event->send || event->choice)
    array_push(&chronicle->picks, {event->id, is_call ? event->id : event->call, event->send,
                                   event->choice ? alloc_format("%s", event->choice) : NULL});
}

static void note_effect(void *context, int rank, uint32_t record, uint32_t event) {
  struct chronicle *chronicle = context;
  enum role role = envelope_of(chronicle->findings->store, record).role;
  struct entry *entry = role == ROLES ? NULL : find(chronicle, event);
  if (!entry || entry->records[role]) return;
  entry->records[role] = record;
  array_extend(&chronicle->sends, (size_t)rank + 1);
  if (role == ROLE_SEND) entry->sends = ++chronicle->sends.items[rank];
}

struct observer chronicle_begin(struct chronicle *chronicle, struct findings *findings) {
  *chronicle = (struct chronicle){findings, .trace = {.on_event = note_event, .context = chronicle}};
  return (struct observer){&chronicle->trace, .on_effect = note_effect, .context = chronicle};
}

void chronicle_free(struct chronicle *chronicle) {
  array_each(pick, &chronicle->picks) free(pick->choice);
  free(chronicle->picks.items);
  free(chronicle->entries.items);
  free(chronicle->places.items);
  free(chronicle->sends.items);
  trace_free(&chronicle->trace);
}
