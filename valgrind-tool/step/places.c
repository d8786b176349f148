#include "step/places.h"

#include <pub_tool_hashtable.h>

#include "base/bytes.h"

static VgHashTable *told;

void places_init(void) {
  told = VG_(HT_construct)("aislinn.places");
}

static void tell(Addr address, const struct python_place *place) {
  size_t file = VG_(strlen)(place->file) + 1, function = VG_(strlen)(place->function) + 1;
  size_t size = round_up(sizeof(struct named_place) + file + function, sizeof address);
  if (size > channel->area - channel->places_size) base_fail("the script has too many lines");
  struct named_place *named =
      (struct named_place *)((char *)channel + CHANNEL_PLACES(channel->area) + channel->places_size);
  *named = (struct named_place){address, (uint32_t)size, place->line};
  bytes_copy(named->texts, place->file, file);
  bytes_copy(named->texts + file, place->function, function);
  __atomic_store_n(&channel->places_size, channel->places_size + size, __ATOMIC_RELEASE);
}

Addr places_name(const struct python_place *place) {
  hash128 parts[] = {bytes_hash(place->file, VG_(strlen)(place->file)),
                     bytes_hash(place->function, VG_(strlen)(place->function)), place->line};
  Addr address = (Addr)bytes_hash(parts, sizeof parts) | NAMED_PLACE;
  if (VG_(HT_lookup)(told, address)) return address;
  VgHashNode *node = VG_(malloc)("aislinn.place", sizeof *node);
  node->key = address;
  VG_(HT_add_node)(told, node);
  tell(address, place);
  return address;
}
