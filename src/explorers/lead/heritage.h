// Saves a divided search as a frontier (frontiers.h), and has other explorers go on from one.
#ifndef AISLINN_EXPLORERS_LEAD_HERITAGE_H
#define AISLINN_EXPLORERS_LEAD_HERITAGE_H

#include "explorers/lead/lead.h"

// While all is quiet. Each says false if the stint must stop.
bool heritage_save(struct lead *lead);

// The first is for the judge, before the briefing. The second reads on, and takes the place of the start.
void heritage_take_knowledge(struct lead *lead, struct unpacker *frontier);
bool heritage_share_out(struct lead *lead, struct unpacker *frontier);

// For a node that no explorer has: one of them follows the way to it, and then does as the command says.
void heritage_revive(struct lead *lead, uint32_t node, enum command command, uint32_t depth);

#endif
