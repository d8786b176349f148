// A notice to the lead's relay asks for an interrupt, and one from it ends the job.
#include "relay/relay.h"

#include <errno.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/packets.h"
#include "relay/failure.h"
#include "relay/pace.h"
#include "relay/post.h"

enum { FULL_INBOX = 32 << 20 };

struct relay {
  int explorer, explorers, signals;
  struct child *child;
  struct post *post;
  struct inbox inbox;
  struct pace pace;
  bool has_read_all; // that the child will ever write
  bool interrupted, dismissed;
};

// A launcher may deliver one Ctrl-C to every rank.
static void interrupt(struct relay *relay) {
  if (relay->interrupted) return;
  relay->interrupted = true;
  if (relay->explorer == LEAD)
    child_interrupt(relay->child);
  else
    post_notify(relay->post, LEAD);
}

static void take_signals(struct relay *relay) {
  struct signalfd_siginfo signal;
  while (read(relay->signals, &signal, sizeof signal) > 0)
    if (signal.ssi_signo == SIGCHLD)
      child_look(relay->child);
    else
      interrupt(relay);
}

static void take_notices(struct relay *relay) {
  while (post_take_notice(relay->post))
    if (relay->explorer == LEAD)
      interrupt(relay);
    else
      relay->dismissed = true;
}

static void stop_reading(struct relay *relay) {
  relay->has_read_all = true;
  if (relay->explorer == LEAD) return;
  child_end(relay->child);
  struct packet_head head = {.from = (uint32_t)relay->explorer, .to = LEAD};
  post_send(relay->post, LEAD, &head, sizeof head);
}

static void refuse_packet(struct relay *relay) {
  fprintf(stderr, "==AN== ERROR: internal error: explorer %d has sent a malformed packet\n", relay->explorer);
  child_end(relay->child);
  stop_reading(relay);
}

// If the child left packets unread, ECONNRESET comes once, and before those that it wrote. And a child that has ended
// may have left its socket open in another process.
static bool forward_one(struct relay *relay) {
  union {
    struct packet_head head;
    char bytes[LARGEST_PACKET];
  } packet;
  ssize_t size = recv(relay->child->socket, &packet, sizeof packet, MSG_DONTWAIT | MSG_TRUNC);
  if (size < 0 && (errno == ECONNRESET || errno == EINTR)) return true;
  if (size < 0 && errno != EAGAIN) failure_exit("cannot read from its explorer");
  if (size < 0 && relay->child->process) return false;
  if (size <= 0)
    stop_reading(relay);
  else if (size < (ssize_t)sizeof packet.head || size > LARGEST_PACKET || packet.head.to >= (uint32_t)relay->explorers)
    refuse_packet(relay);
  else
    post_send(relay->post, (int)packet.head.to, &packet, (size_t)size);
  return true;
}

static bool may_read(const struct relay *relay) {
  return !relay->has_read_all && !post_is_full(relay->post);
}

// A full inbox holds the senders back, but not while this explorer may itself be held back: explorers that all write
// before they read would wait for each other.
static bool may_receive(const struct relay *relay) {
  return relay->inbox.memory < FULL_INBOX || post_is_full(relay->post);
}

static bool move_packets(struct relay *relay) {
  bool moved = post_finish_sends(relay->post);
  while (may_read(relay) && forward_one(relay)) moved = true;
  take_notices(relay);
  if (may_receive(relay)) moved |= post_receive(relay->post, &relay->inbox);
  if (!relay->child->process) inbox_clear(&relay->inbox);
  return inbox_deliver(&relay->inbox, relay->child->socket) || moved;
}

static void rest(struct relay *relay, bool moved) {
  short events = (may_read(relay) ? POLLIN : 0) | (relay->inbox.first ? POLLOUT : 0);
  struct pollfd watched[] = {{.fd = relay->signals, .events = POLLIN},
                             {.fd = events ? relay->child->socket : -1, .events = events}};
  pace_wait(&relay->pace, moved, watched, sizeof watched / sizeof *watched);
  if (watched[0].revents) take_signals(relay);
}

static bool is_over(const struct relay *relay) {
  return relay->explorer == LEAD ? !relay->child->process : relay->dismissed;
}

static void wind_up(struct relay *relay) {
  if (relay->explorer == LEAD)
    for (int assistant = LEAD + 1; assistant < relay->explorers; assistant++) post_notify(relay->post, assistant);
  child_end(relay->child);
  close(relay->child->socket);
  inbox_clear(&relay->inbox);
  for (bool first = true; !post_drain(relay->post); first = false) pace_wait(&relay->pace, first, NULL, 0);
  post_close(relay->post);
}

bool relay_run(struct child *child, int explorer, int explorers, int signals) {
  struct relay relay = {.explorer = explorer,
                        .explorers = explorers,
                        .signals = signals,
                        .child = child,
                        .post = post_open(explorers),
                        .pace = pace_start()};
  while (!is_over(&relay)) rest(&relay, move_packets(&relay));
  wind_up(&relay);
  return relay.interrupted;
}
