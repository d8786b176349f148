#include "explorers/post/post.h"

enum { NO_STINT = 0 };
enum { HEAD_STINT, HEAD_IS_FOR_EVERYBODY, HEAD_WORDS };
enum sort { SORT_COMMAND, SORT_PEER, SORT_TIDINGS, SORTS };

static void make_packers(struct post *post) {
  uint32_t count = post->links->count;
  post->packers = alloc_zeroed(count + 1, sizeof *post->packers);
  post->unpackers = alloc_zeroed(2 * (size_t)count, sizeof *post->unpackers);
  for (uint32_t i = 0; i <= count; i++) packer_init(&post->packers[i], post->store);
  for (uint32_t i = 0; i < 2 * count; i++) post->unpackers[i].store = post->store;
  post->sent = post->received = 0;
}

void post_open(struct post *post, struct links *links, struct store *store) {
  *post = (struct post){links, store, .stint = NO_STINT};
  make_packers(post);
}

void post_close(struct post *post) {
  for (uint32_t i = 0; i <= post->links->count; i++) packer_free(&post->packers[i]);
  for (uint32_t i = 0; i < 2 * post->links->count; i++) unpacker_free(&post->unpackers[i]);
  free(post->packers);
  free(post->unpackers);
}

static void begin_stint(struct post *post, uint32_t stint) {
  post_close(post);
  make_packers(post);
  post->stint = stint;
}

void post_begin_stint(struct post *post) {
  assert(post->links->own == LEAD);
  begin_stint(post, post->stint + 1);
}

static struct packer *begin_letter(struct post *post, uint32_t to, enum sort sort, uint32_t kind) {
  assert(post->stint != NO_STINT && (to == EVERYBODY || to < post->links->count));
  struct packer *packer = &post->packers[to == EVERYBODY ? post->links->count : to];
  pack_word(packer, kind * SORTS + sort);
  return packer;
}

struct packer *post_command(struct post *post, uint32_t to, enum command command) {
  return begin_letter(post, to, SORT_COMMAND, command);
}

struct packer *post_to_peer(struct post *post, uint32_t to, enum peer_letter kind) {
  post->sent += to == EVERYBODY ? post->links->count - 1 : 1;
  return begin_letter(post, to, SORT_PEER, kind);
}

struct packer *post_tidings(struct post *post, enum tidings tidings) {
  return begin_letter(post, LEAD, SORT_TIDINGS, tidings);
}

static void send_packed(struct links *links, uint32_t to, uint32_t stint, bool is_for_everybody, const words *out) {
  uint32_t head[] = {[HEAD_STINT] = stint, [HEAD_IS_FOR_EVERYBODY] = is_for_everybody};
  if (out->count)
    links_send(links, to, (struct word_list){head, HEAD_WORDS}, (struct word_list){out->items, out->count});
}

static void empty(words *out) {
  enum { LARGEST_SPARE = 1 << 18 };
  out->count = 0;
  if (out->room <= LARGEST_SPARE) return;
  free(out->items);
  *out = (words){0};
}

void post_flush(struct post *post, int wait_milliseconds) {
  struct links *links = post->links;
  words *for_everybody = &post->packers[links->count].out;
  for (uint32_t to = 0; to < links->count; to++) {
    if (to != links->own) send_packed(links, to, post->stint, true, for_everybody);
    send_packed(links, to, post->stint, false, &post->packers[to].out);
    empty(&post->packers[to].out);
  }
  empty(for_everybody);
  links_move(links, wait_milliseconds);
}

static void read_letter(struct post *post, uint32_t from, struct unpacker *letter, const struct readers *readers) {
  uint32_t word = unpack_word(letter), kind = word / SORTS;
  switch ((enum sort)(word % SORTS)) {
  case SORT_COMMAND: readers->command(readers->context, kind, letter); return;
  case SORT_PEER:
    post->received++;
    readers->from_peer(readers->context, from, kind, letter);
    return;
  case SORT_TIDINGS: readers->tidings(readers->context, from, kind, letter); return;
  case SORTS: break;
  }
  UNREACHABLE();
}

static struct unpacker note_in(struct word_list message) {
  assert(message.count >= HEAD_WORDS && message.items[HEAD_STINT] == NO_STINT);
  return (struct unpacker){.at = message.items + HEAD_WORDS, .end = message.items + message.count};
}

static void read_message(struct post *post, uint32_t from, struct word_list message, const struct readers *readers) {
  uint32_t stint = message.items[HEAD_STINT];
  if (stint == NO_STINT) {
    struct unpacker note = note_in(message);
    readers->note(readers->context, from, &note);
  }
  if (stint == NO_STINT || stint < post->stint) return;
  assert(stint == post->stint || from == LEAD);
  if (stint > post->stint) begin_stint(post, stint);
  struct unpacker *letters = &post->unpackers[2 * from + message.items[HEAD_IS_FOR_EVERYBODY]];
  letters->at = message.items + HEAD_WORDS;
  letters->end = message.items + message.count;
  while (letters->at < letters->end) read_letter(post, from, letters, readers);
}

bool post_read(struct post *post, const struct readers *readers) {
  bool has_read = false;
  for (uint32_t from = 0; from < post->links->count; from++)
    for (struct word_list message; links_receive(post->links, from, &message); has_read = true)
      read_message(post, from, message, readers);
  return has_read;
}

void post_send_note(struct links *links, uint32_t to, const struct packer *note) {
  send_packed(links, to, NO_STINT, false, &note->out);
}

bool post_receive_note(struct links *links, uint32_t from, struct unpacker *note) {
  struct word_list message;
  if (!links_receive(links, from, &message)) return false;
  *note = note_in(message);
  return true;
}
