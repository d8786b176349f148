// The traffic between relays, over MPI. It has packets, and notices that say nothing and can overtake the packets.
// No function waits.
#ifndef AISLINN_RELAY_POST_H
#define AISLINN_RELAY_POST_H

#include <stdbool.h>
#include <stddef.h>

#include "relay/inbox.h"

struct post;

struct post *post_open(int relays);

// Whether so many packets are under way that no more may be sent.
bool post_is_full(const struct post *post);

// Copies the packet.
void post_send(struct post *post, int to, const void *packet, size_t size);

// At most once to each relay.
void post_notify(struct post *post, int to);

// These three say whether there was anything.
bool post_finish_sends(struct post *post);
bool post_receive(struct post *post, struct inbox *inbox);
bool post_take_notice(struct post *post);

// For a relay that sends no more: discards what arrives, and says whether all relays' traffic has ended.
bool post_drain(struct post *post);

// After that.
void post_close(struct post *post);

#endif
