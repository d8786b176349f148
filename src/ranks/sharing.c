#include "ranks/sharing.h"

#include "protocol/channel.h"

void sharing_free(struct sharing *sharing) {
  free(sharing->anonymous.items);
  free(sharing->reply.words.items);
}

void sharing_note_anonymous(struct sharing *sharing, uint32_t local) {
  array_extend(&sharing->anonymous, (size_t)local + 1);
  sharing->anonymous.items[local] = true;
}

static void begin(struct sharing *sharing, const void *bytes, size_t size) {
  sharing->reply.words.count = 0;
  reply_add(&sharing->reply, bytes, size);
}

static void add_reply(struct sharing *sharing, const struct intern *replies, uint32_t reply) {
  struct word_list rest = intern_words(replies, reply);
  for (size_t i = 0; i < rest.count; i++) array_push(&sharing->reply.words, rest.items[i]);
}

static struct origin finish(const struct sharing *sharing, struct intern *replies, uint32_t local) {
  return (struct origin){local, intern_add_words(replies, sharing->reply.words.items, sharing->reply.words.count)};
}

struct origin sharing_own_step(struct sharing *sharing, struct intern *replies, struct step_request request) {
  assert(sharing_is_anonymous(sharing, request.local));
  begin(sharing, &(struct offer){{request.rank, request.size}, rules_for_ranks(*request.rules)}, sizeof(struct offer));
  add_reply(sharing, replies, request.reply);
  return finish(sharing, replies, request.local);
}

// Its first piece is shorter than an offer or a start reply, so no step that is run has this name.
struct origin sharing_common_step(struct sharing *sharing, struct intern *replies, struct step_request request,
                                  uint32_t worker) {
  assert(sharing_applies(sharing, request.local));
  begin(sharing, &worker, sizeof worker);
  struct rules common = rules_in_common(request.rules);
  if (request.local == BOOT_LOCAL)
    reply_add(&sharing->reply, &common, sizeof common);
  else
    add_reply(sharing, replies, request.reply);
  return finish(sharing, replies, request.local);
}
