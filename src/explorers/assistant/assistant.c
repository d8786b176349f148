#include "explorers/assistant/assistant.h"

#include "explorers/assistant/scout.h"

enum { WAIT_MILLISECONDS = 2, REST_MILLISECONDS = 1000, LAST_WAITS = 1000 };

void assistant_open(struct assistant *assistant, struct links *links, struct ranks *ranks) {
  *assistant = (struct assistant){.ranks = ranks};
  post_open(&assistant->post, links, ranks->store);
}

void assistant_rest(struct assistant *assistant) {
  stint_free(assistant->stint);
  scout_free(assistant->scout);
  assistant->stint = NULL;
  assistant->scout = NULL;
  assistant->prints = false;
}

void assistant_close(struct assistant *assistant) {
  assistant_rest(assistant);
  plans_free(&assistant->hunting.plans);
  post_close(&assistant->post);
}

void assistant_brief(const struct expansion *first, const struct ranks *ranks, struct packer *packer) {
  pack_word(packer, ranks->on_text != NULL);
  pack_word(packer, first->options.order == ORDER_HUNT);
  stint_brief(first, packer);
}

static void begin_stint(struct assistant *assistant, struct unpacker *briefing) {
  assistant_rest(assistant);
  assistant->prints = unpack_word(briefing);
  bool only_hunts = unpack_word(briefing);
  if (only_hunts && !assistant->hunting.given && assistant->hunting.asks_for_rerun) ranks_forget(assistant->ranks);
  assistant->stint = stint_new(&assistant->post, assistant->ranks, &assistant->hunting, briefing);
}

void assistant_obey(struct assistant *assistant, enum command command, struct unpacker *letter) {
  if (command == COMMAND_BRIEFING) {
    begin_stint(assistant, letter);
  } else if (command == COMMAND_SCOUT) {
    assistant_rest(assistant);
    assistant->scout = scout_new(&assistant->post, assistant->ranks, letter);
  } else if (command == COMMAND_REST) {
    unpack_word(letter);
    assistant_rest(assistant);
  } else {
    stint_obey(assistant->stint, command, letter);
  }
}

void assistant_take_turn(struct assistant *assistant) {
  bool has_more = assistant->stint && stint_work(assistant->stint);
  post_flush(&assistant->post, has_more ? 0 : assistant->stint ? WAIT_MILLISECONDS : REST_MILLISECONDS);
}

static void obey(void *assistant, enum command command, struct unpacker *letter) {
  assistant_obey(assistant, command, letter);
}

static void read_from_peer(void *assistant, uint32_t from, enum peer_letter kind, struct unpacker *letter) {
  stint_read(((struct assistant *)assistant)->stint, from, kind, letter);
}

static void tell_text(void *context, int rank, uint32_t record) {
  struct assistant *assistant = context;
  if (!assistant->prints) return;
  struct packer *packer = post_tidings(&assistant->post, TIDINGS_TEXT);
  pack_word(packer, (uint32_t)rank);
  pack_record(packer, record);
}

void assistant_serve(struct links *links, struct ranks *ranks) {
  struct assistant assistant;
  assistant_open(&assistant, links, ranks);
  ranks->on_text = tell_text;
  ranks->context = &assistant;
  struct readers readers = {obey, read_from_peer, .context = &assistant};
  while (links->lost != LEAD && !watch_look(ranks->pool.watch)) {
    post_read(&assistant.post, &readers);
    if (assistant.scout) scout_run(assistant.scout);
    assistant.scout = NULL;
    assistant_take_turn(&assistant);
  }
  if (links->lost != LEAD) assistant_give_up(links, ranks->pool.watch->reason);
  ranks->on_text = NULL;
  assistant_close(&assistant);
}

void assistant_give_up(struct links *links, const char *reason) {
  struct packer note;
  packer_init(&note, NULL);
  pack_text(&note, reason);
  post_send_note(links, LEAD, &note);
  packer_free(&note);
  for (int i = 0; i < LAST_WAITS && !links_have_sent_all(links); i++) links_move(links, WAIT_MILLISECONDS);
}
