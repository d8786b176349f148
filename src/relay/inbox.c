#include "relay/inbox.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "relay/failure.h"

struct waiting_packet {
  struct waiting_packet *next;
  size_t size;
  char bytes[];
};

void inbox_add(struct inbox *inbox, const void *packet, size_t size) {
  struct waiting_packet *added = failure_allocate(1, sizeof *added + size);
  added->size = size;
  memcpy(added->bytes, packet, size);
  *(inbox->first ? &inbox->last->next : &inbox->first) = added;
  inbox->last = added;
  inbox->memory += sizeof *added + size;
}

static void remove_first(struct inbox *inbox) {
  struct waiting_packet *removed = inbox->first;
  inbox->first = removed->next;
  inbox->memory -= sizeof *removed + removed->size;
  free(removed);
}

static bool is_taken(const struct waiting_packet *packet, int socket) {
  if (send(socket, packet->bytes, packet->size, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0) return true;
  if (errno == EAGAIN || errno == EINTR) return false;
  if (errno != EPIPE && errno != ECONNRESET) failure_exit("cannot write to its explorer");
  return true;
}

bool inbox_deliver(struct inbox *inbox, int socket) {
  size_t before = inbox->memory;
  while (inbox->first && is_taken(inbox->first, socket)) remove_first(inbox);
  return inbox->memory < before;
}

void inbox_clear(struct inbox *inbox) {
  while (inbox->first) remove_first(inbox);
}
