// What explorers send each other, as the sockets between them and the relay of a cluster see it. Each packet is one
// message of a SOCK_SEQPACKET socket. Those from one explorer to another arrive whole, once and in order.
#ifndef AISLINN_PROTOCOL_PACKETS_H
#define AISLINN_PROTOCOL_PACKETS_H

#include <stdint.h>

// It has the user's console, and starts and ends the others, its assistants.
enum { LEAD = 0 };

// Bytes follow. A head without any says that the explorer `from` has ended.
struct packet_head {
  uint32_t from, to;
};

enum { LARGEST_PACKET = 1 << 15 }; // with its head

#endif
