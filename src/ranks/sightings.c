#include "ranks/sightings.h"

#include "debuginfo/modules.h"
#include "debuginfo/scripts.h"

static struct sightings count_all(const struct ranks *ranks) {
  return (struct sightings){modules_count(places_modules(ranks->places)), places_scripts(ranks->places)->all.count,
                            ranks->decoder.bounds.all.count, ranks->store->message_sizes.count, ranks->most_work};
}

bool sightings_are_new(const struct sightings *sent, const struct ranks *ranks) {
  struct sightings all = count_all(ranks);
  return memcmp(&all, sent, sizeof all) != 0;
}

void sightings_pack_bound(struct packer *packer, struct bound bound) {
  pack_word(packer, bound.kind);
  pack_word(packer, (uint32_t)bound.where.rank);
  pack_word(packer, (uint32_t)bound.where.thread);
  pack_field(packer, bound.where.stack);
  pack_bytes(packer, bound.where.label);
  pack_field(packer, bound.subject);
}

struct bound sightings_unpack_bound(struct unpacker *unpacker) {
  struct bound bound = {.kind = unpack_word(unpacker)};
  bound.where.rank = (int)unpack_word(unpacker);
  bound.where.thread = (int)unpack_word(unpacker);
  bound.where.stack = unpack_field(unpacker);
  struct bytes text = unpack_bytes(unpacker);
  bound.where.label = store_field(unpacker->store, intern_add(&unpacker->store->fields, text.bytes, text.size));
  bound.subject = unpack_field(unpacker);
  return bound;
}

static void pack_module(struct packer *packer, const struct module *module) {
  pack_text(packer, module->path);
  pack_plain(packer, module->start);
  pack_plain(packer, module->end);
}

static void unpack_module(struct places *places, struct unpacker *unpacker) {
  const char *path = unpack_text(unpacker);
  uint64_t start, end;
  unpack_plain(unpacker, start);
  unpack_plain(unpacker, end);
  modules_add(places_modules(places), path, start, end);
}

static void pack_line(struct packer *packer, const struct script_line *line) {
  pack_plain(packer, line->address);
  pack_text(packer, line->file);
  pack_text(packer, line->function);
  pack_word(packer, (uint32_t)line->line);
}

static void unpack_line(struct places *places, struct unpacker *unpacker) {
  struct script_line line;
  unpack_plain(unpacker, line.address);
  line.file = unpack_text(unpacker);
  line.function = unpack_text(unpacker);
  line.line = (int)unpack_word(unpacker);
  scripts_add(places_scripts(places), line);
}

void sightings_pack(struct sightings *sent, const struct ranks *ranks, struct packer *packer) {
  struct sightings all = count_all(ranks);
  struct sightings counts = {all.modules - sent->modules, all.lines - sent->lines, all.bounds - sent->bounds,
                             all.sizes - sent->sizes, all.most_work};
  sent->most_work = all.most_work;
  pack_plain(packer, counts);
  while (sent->modules < all.modules) pack_module(packer, modules_at(places_modules(ranks->places), sent->modules++));
  while (sent->lines < all.lines) pack_line(packer, places_scripts(ranks->places)->all.items[sent->lines++]);
  while (sent->bounds < all.bounds) sightings_pack_bound(packer, ranks->decoder.bounds.all.items[sent->bounds++]);
  while (sent->sizes < all.sizes) pack_word(packer, *tuples_get(&ranks->store->message_sizes, (uint32_t)sent->sizes++));
}

void sightings_unpack(struct sightings *sent, struct ranks *ranks, struct unpacker *unpacker) {
  bool has_own = sightings_are_new(sent, ranks);
  struct sightings counts;
  unpack_plain(unpacker, counts);
  if (counts.most_work > ranks->most_work) ranks->most_work = counts.most_work;
  while (counts.modules--) unpack_module(ranks->places, unpacker);
  while (counts.lines--) unpack_line(ranks->places, unpacker);
  while (counts.bounds--) bounds_add(&ranks->decoder.bounds, sightings_unpack_bound(unpacker));
  while (counts.sizes--) tuples_add(&ranks->store->message_sizes, &(uint32_t){unpack_word(unpacker)});
  if (!has_own) *sent = count_all(ranks);
}
