// The packets that have arrived, and that the explorer's socket has no room for yet.
#ifndef AISLINN_RELAY_INBOX_H
#define AISLINN_RELAY_INBOX_H

#include <stdbool.h>
#include <stddef.h>

struct inbox {
  struct waiting_packet *first, *last;
  size_t memory;
};

// Copies the packet.
void inbox_add(struct inbox *inbox, const void *packet, size_t size);

// Writes what the socket takes without blocking, and says whether that was anything. A closed socket takes all.
bool inbox_deliver(struct inbox *inbox, int socket);

void inbox_clear(struct inbox *inbox);

#endif
