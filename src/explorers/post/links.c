#include "explorers/post/links.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
  LARGEST_PART = LARGEST_PACKET - sizeof(struct packet_head),
  MOST_READS = 256,        // at a time, so that a flood doesn't keep the explorer from its work
  LARGEST_SPARE = 1 << 20, // bytes that an empty backlog keeps
};

void links_open(struct links *links, uint32_t own, uint32_t count, int inbox, const int *outboxes,
                size_t outbox_count) {
  assert(own < count && (outbox_count == 1 || outbox_count == count));
  *links = (struct links){own, count, inbox, alloc_zeroed(count, sizeof *links->peers), .lost = NOBODY};
  for (uint32_t peer = 0; peer < count; peer++) links->peers[peer].socket = outboxes[peer % outbox_count];
}

void links_close(struct links *links) {
  for (struct peer *peer = links->peers; peer < links->peers + links->count; peer++) {
    if (peer->socket != links->inbox) close(peer->socket);
    free(peer->out.bytes.items);
    free(peer->in.bytes.items);
  }
  if (links->inbox >= 0) close(links->inbox);
  free(links->peers);
}

static size_t length_of(const struct backlog *backlog) {
  return backlog->bytes.count - backlog->first;
}

// Messages are whole words, so they stay aligned.
static void tidy(struct backlog *backlog) {
  size_t length = length_of(backlog);
  if (!backlog->first || backlog->first < length) return;
  memmove(backlog->bytes.items, backlog->bytes.items + backlog->first, length);
  backlog->bytes.count = length;
  backlog->first = 0;
  if (length || backlog->bytes.room <= LARGEST_SPARE) return;
  free(backlog->bytes.items);
  *backlog = (struct backlog){0};
}

static void append(struct backlog *backlog, const void *bytes, size_t size) {
  array_reserve(&backlog->bytes, backlog->bytes.count + size);
  if (size) memcpy(backlog->bytes.items + backlog->bytes.count, bytes, size);
  backlog->bytes.count += size;
}

void links_send(struct links *links, uint32_t to, struct word_list head, struct word_list body) {
  struct backlog *backlog = to == links->own ? &links->peers[to].in : &links->peers[to].out;
  uint64_t size = (head.count + body.count) * sizeof(uint32_t);
  append(backlog, &size, sizeof size);
  append(backlog, head.items, head.count * sizeof(uint32_t));
  append(backlog, body.items, body.count * sizeof(uint32_t));
}

static void lose(struct links *links, uint32_t peer) {
  if (links->lost == NOBODY) links->lost = peer;
}

// Says whether the socket has taken all.
static bool write_to(struct links *links, uint32_t to) {
  struct backlog *out = &links->peers[to].out;
  while (length_of(out)) {
    struct packet_head head = {links->own, to};
    struct iovec parts[] = {
        {&head, sizeof head},
        {out->bytes.items + out->first, length_of(out) < LARGEST_PART ? length_of(out) : LARGEST_PART}};
    ssize_t size = sendmsg(links->peers[to].socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2},
                           MSG_DONTWAIT | MSG_NOSIGNAL);
    if (size < 0 && (errno == EAGAIN || errno == EINTR || errno == ENOBUFS)) break;
    if (size < 0) lose(links, to);
    out->first += parts[1].iov_len;
    links->bytes_sent += sizeof head + parts[1].iov_len;
  }
  tidy(out);
  return !length_of(out);
}

// Says whether there was a packet.
static bool read_packet(struct links *links) {
  struct {
    struct packet_head head;
    char bytes[LARGEST_PART];
  } packet;
  ssize_t size = recv(links->inbox, &packet, sizeof packet, MSG_DONTWAIT);
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return false;
  if (size <= 0) {
    lose(links, links->own == LEAD ? LEAD + 1 : LEAD);
    return false;
  }
  assert((size_t)size >= sizeof packet.head && packet.head.from < links->count && packet.head.to == links->own);
  if (size == sizeof packet.head) lose(links, packet.head.from);
  append(&links->peers[packet.head.from].in, packet.bytes, (size_t)size - sizeof packet.head);
  return true;
}

// Its size in bytes, if the next message is all there.
static bool has_message(const struct backlog *in, uint64_t *size) {
  if (length_of(in) < sizeof *size) return false;
  memcpy(size, in->bytes.items + in->first, sizeof *size);
  return length_of(in) - sizeof *size >= *size;
}

void links_move(struct links *links, int milliseconds) {
  struct pollfd waits[] = {{links->inbox, POLLIN, 0}, {-1, POLLOUT, 0}};
  for (uint32_t peer = 0; peer < links->count; peer++) {
    uint64_t size;
    tidy(&links->peers[peer].in);
    if (has_message(&links->peers[peer].in, &size)) milliseconds = 0;
    if (write_to(links, peer)) continue;
    if (waits[1].fd >= 0 && waits[1].fd != links->peers[peer].socket && milliseconds) milliseconds = 1;
    waits[1].fd = links->peers[peer].socket;
  }
  if (milliseconds) poll(waits, 2, milliseconds);
  for (int reads = 0; links->count > 1 && reads < MOST_READS && read_packet(links); reads++) continue;
}

bool links_have_sent_all(const struct links *links) {
  for (uint32_t peer = 0; peer < links->count; peer++)
    if (length_of(&links->peers[peer].out)) return false;
  return true;
}

bool links_have_message(const struct links *links, uint32_t from) {
  uint64_t size;
  return has_message(&links->peers[from].in, &size);
}

bool links_receive(struct links *links, uint32_t from, struct word_list *message) {
  struct backlog *in = &links->peers[from].in;
  uint64_t size;
  if (!has_message(in, &size)) return false;
  *message = (struct word_list){(const void *)(in->bytes.items + in->first + sizeof size), size / sizeof(uint32_t)};
  in->first += sizeof size + size;
  return true;
}
