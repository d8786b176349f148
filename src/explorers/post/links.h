// An explorer's sockets to the others (protocol/packets.h). Messages of any size go through them, and neither sending
// nor receiving ever blocks.
#ifndef AISLINN_EXPLORERS_POST_LINKS_H
#define AISLINN_EXPLORERS_POST_LINKS_H

#include <stdbool.h>

#include "protocol/packets.h"
#include "support/intern.h"

#define NOBODY UINT32_MAX

struct backlog {
  ARRAY(char) bytes;
  size_t first;
};

struct peer {
  int socket; // several may have the same
  struct backlog out, in;
};

struct links {
  uint32_t own, count;
  int inbox;
  struct peer *peers; // the own one has no socket
  uint32_t lost;      // the first that has ended, or NOBODY
  uint64_t bytes_sent;
};

// Takes the sockets: one that leads to all others, or one for each explorer.
void links_open(struct links *links, uint32_t own, uint32_t count, int inbox, const int *outboxes, size_t outbox_count);
void links_close(struct links *links);

// The message is these two parts.
void links_send(struct links *links, uint32_t to, struct word_list head, struct word_list body);

// Writes and reads what the sockets take and have. If nothing has arrived, it waits for so long at most.
void links_move(struct links *links, int milliseconds);

bool links_have_sent_all(const struct links *links);
bool links_have_message(const struct links *links, uint32_t from);

// The next whole message from that explorer, which is valid until anything is sent or moved.
bool links_receive(struct links *links, uint32_t from, struct word_list *message);

#endif
