// The main of an explorer that is not the lead:
//
//     aislinn-explore --assist NUMBER COUNT INBOX [OUTBOX...]
//
// The sockets are those of links_open; without outboxes, the inbox leads to all.
#ifndef AISLINN_ASSISTING_H
#define AISLINN_ASSISTING_H

#include "explorers/post/links.h"

// Opens the links, from the words after --assist. Returns the exit status.
int assisting_run(struct links *links, int count, char **arguments);

#endif
