#include "mpi/buffers/parcel.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "mpi/calls/edition.h"
#include "mpi/calls/report.h"
#include "mpi/calls/spans.h"
#include "mpi/datatypes/type_signature.h"

enum { MOST_SWEPT = 8 }; // more only cost states, and a sweep comes with every step

struct terms {
  struct term *items;
  size_t count, room;
};

struct parcel {
  struct span span;
  XXH64_state_t hash;        // of its bytes,
  bool is_owned;             // unless their receive still owns them
  struct terms items, inner; // its contents in turn, and the terms that those refer to
  size_t next;               // the item in which the last MPI_Unpack ended,
  uint64_t next_offset;      // and where that item begins
};

static struct span *parcels;
static size_t parcel_count;

SIDE_PATH static struct parcel *find(uintptr_t first, uintptr_t end) {
  return (struct parcel *)spans_find(parcels, first, end, NULL, NULL);
}

SIDE_PATH static void forget(struct parcel *parcel) {
  spans_remove(&parcels, &parcel->span);
  parcel_count--;
  guest_free(parcel->items.items);
  guest_free(parcel->inner.items);
  guest_free(parcel);
}

static void forget_within(const char *start, size_t size) {
  for (struct parcel *parcel; (parcel = find((uintptr_t)start, (uintptr_t)start + size));) forget(parcel);
}

static struct parcel *parcel_new(const char *start) {
  struct parcel *parcel = allocate(1, sizeof *parcel);
  parcel->span.first = parcel->span.end = (uintptr_t)start;
  XXH64_reset(&parcel->hash, 0);
  parcel_count++;
  return parcel;
}

// Of one that is not in the set.
static void extend_and_insert(struct parcel *parcel, size_t bytes) {
  if (!parcel->is_owned) XXH64_update(&parcel->hash, (const void *)parcel->span.end, bytes);
  parcel->span.end += bytes;
  spans_insert(&parcels, &parcel->span);
}

// A term's stretch moves up by `shift`.
static void push(struct terms *terms, struct term term, size_t shift) {
  assert(terms->items || (!terms->count && !terms->room));
  if (terms->count == terms->room) {
    terms->room = terms->room ? 2 * terms->room : 4;
    if (terms->room > INT32_MAX) entry_undecided("the program packs more than a billion items into one buffer");
    struct term *items = allocate(terms->room, sizeof *items);
    if (terms->count) memcpy(items, terms->items, terms->count * sizeof *items);
    guest_free(terms->items);
    terms->items = items;
  }
  if (term.length) term.first += shift;
  terms->items[terms->count++] = term;
}

static void add_contents(struct parcel *parcel, struct signature signature) {
  const struct term *terms = signature.bytes, *whole = terms + signature.size / sizeof *terms - 1;
  size_t shift = parcel->inner.count;
  for (const struct term *term = terms; term < whole; term++) push(&parcel->inner, *term, shift);
  struct term *last = parcel->items.count ? &parcel->items.items[parcel->items.count - 1] : NULL;
  if (last && !last->length && !whole->length && last->first == whole->first)
    last->count += whole->count;
  else if (whole->count == 1 && whole->length)
    for (uint32_t i = 0; i < whole->length; i++) push(&parcel->items, terms[whole->first + i], shift);
  else
    push(&parcel->items, *whole, shift);
}

void parcel_add(const char *packed, int64_t position, const struct buffer *data) {
  size_t bytes = buffer_bytes(data);
  if (!bytes || !edition_follows_packed_data()) return;
  const char *start = packed + position;
  forget_within(start, bytes);
  struct parcel *parcel = position ? find((uintptr_t)start - 1, (uintptr_t)start) : NULL;
  if (parcel)
    spans_remove(&parcels, &parcel->span);
  else
    parcel = parcel_new(start);
  struct term single;
  add_contents(parcel, type_signature(data, &single));
  extend_and_insert(parcel, bytes);
}

SIDE_PATH static bool is_there(const struct parcel *parcel) {
  struct guest_verdict verdict = {0};
  return guest_check((const void *)parcel->span.first, 1, false, &verdict) || verdict.fault == GUEST_OWNED;
}

SIDE_PATH static bool is_intact(const struct parcel *parcel) {
  size_t size = parcel->span.end - parcel->span.first;
  if (parcel->is_owned || !guest_check((const void *)parcel->span.first, size, false, NULL)) return false;
  XXH64_state_t now;
  XXH64_reset(&now, 0);
  XXH64_update(&now, (const void *)parcel->span.first, size);
  return XXH64_digest(&now) == XXH64_digest(&parcel->hash);
}

// The place of a byte of the parcel. Unpacking in order passes each item once.
static struct signature_place seek(struct parcel *parcel, uint64_t offset) {
  const struct term *items = parcel->items.items;
  while (offset < parcel->next_offset) parcel->next_offset -= term_bytes(&items[--parcel->next]);
  while (offset - parcel->next_offset >= term_bytes(&items[parcel->next]))
    parcel->next_offset += term_bytes(&items[parcel->next++]);
  assert(parcel->next < parcel->items.count);
  return (struct signature_place){parcel->inner.items, &items[parcel->next], offset - parcel->next_offset};
}

// The bytes are compared with their hash only before a report, so that many small calls take linear time.
void parcel_check(const char *address, const struct buffer *data) {
  struct parcel *parcel = buffer_bytes(data) ? find((uintptr_t)address, (uintptr_t)address + 1) : NULL;
  if (!parcel) return;
  struct term single;
  struct signature signature = type_signature(data, &single);
  struct signature_place wanted = {signature.bytes,
                                   (const struct term *)signature.bytes + signature.size / sizeof single - 1, 0};
  uint64_t start = (uintptr_t)address - parcel->span.first, left = parcel->span.end - (uintptr_t)address;
  if (left > buffer_bytes(data)) left = buffer_bytes(data);
  for (uint64_t bytes; left; left -= bytes, wanted.offset += bytes) {
    struct signature_place packed = seek(parcel, start + wanted.offset);
    bytes = term_bytes(packed.term) - packed.offset < left ? term_bytes(packed.term) - packed.offset : left;
    struct signature_difference difference;
    if (signature_compare_from(wanted, packed, bytes, &difference) != SIGNATURE_DIFFERS) continue;
    bool intact = is_intact(parcel);
    forget(parcel);
    if (intact)
      report(FINDING_UNPACK_MISMATCH, "element %" PRIu64 " of %s is unpacked as %s, but was packed as %s",
             difference.element, data->name, shown(SHOW_HANDLE, difference.left).text,
             shown(SHOW_HANDLE, difference.right).text);
    return;
  }
}

bool parcel_is_wanted(const struct buffer *buffer) {
  return buffer_bytes(buffer) && buffer->type->basic == ABI(MPI_PACKED) &&
         datatype_is_run(buffer->type, buffer->count) && edition_follows_packed_data();
}

static const char *start_of(const struct buffer *buffer) {
  return buffer->address + buffer->type->true_lower;
}

void parcel_signature_field(const struct buffer *buffer) {
  uintptr_t start = parcel_is_wanted(buffer) ? (uintptr_t)start_of(buffer) : 0;
  const struct parcel *parcel = start ? find(start, start + 1) : NULL;
  guest_field("", 0);
  if (parcel && parcel->span.first == start && is_intact(parcel)) {
    struct term whole = signature_group(parcel->items.items, 0, parcel->items.count);
    whole.first = parcel->inner.count;
    guest_append(parcel->inner.items, parcel->inner.count * sizeof whole);
    guest_append(parcel->items.items, parcel->items.count * sizeof whole);
    guest_append(&whole, sizeof whole);
  }
  struct term single;
  struct signature signature = type_signature(buffer, &single);
  guest_append(signature.bytes, signature.size);
}

SIDE_PATH void parcel_take(const struct buffer *buffer, size_t filled) {
  uint64_t size;
  guest_take(&size, sizeof size);
  void *sent = allocate(size, 1);
  guest_take(sent, size);
  struct signature contents = signature_contents((struct signature){sent, size});
  if (filled) forget_within(start_of(buffer), filled);
  if (filled && contents.size) {
    struct parcel *parcel = parcel_new(start_of(buffer));
    parcel->is_owned = true;
    add_contents(parcel, contents);
    extend_and_insert(parcel, filled < signature_bytes(contents) ? filled : signature_bytes(contents));
  }
  guest_free(sent);
}

void parcel_finish(const struct buffer *buffer) {
  uintptr_t start = parcel_is_wanted(buffer) ? (uintptr_t)start_of(buffer) : 0;
  struct parcel *parcel = start ? find(start, start + 1) : NULL;
  if (!parcel || !parcel->is_owned) return;
  parcel->is_owned = false;
  XXH64_update(&parcel->hash, (const void *)parcel->span.first, parcel->span.end - parcel->span.first);
}

void parcel_sweep(void) {
  if (!parcel_count || parcel_count > MOST_SWEPT) return;
  for (struct parcel *parcel = find(0, UINTPTR_MAX), *next; parcel; parcel = next) {
    next = find(parcel->span.end, UINTPTR_MAX);
    if (!is_there(parcel)) forget(parcel);
  }
}
