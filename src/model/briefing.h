// What the models of a divided search tell each other. Each explorer makes its own from a briefing, for one start of
// the search. The model of the check stays behind as the judge: it follows the schedules that they tell of.
#ifndef AISLINN_MODEL_BRIEFING_H
#define AISLINN_MODEL_BRIEFING_H

#include "model/model.h"
#include "model/twins/bequest.h"

// NULL if its search can be divided.
const char *briefing_obstacle(const struct model *model);

// A judge has no twins and no services, so that each schedule that it follows is a real one. It adopts its lessons.
void briefing_make_judge(struct model *model, bool is_judge);

void briefing_pack(const struct model *judge, struct packer *packer);
struct model *briefing_unpack(struct unpacker *unpacker, struct ranks *ranks, struct places *places);

// Lessons, and all else that a model has found out about the program and that can be told. The measure rises with it.
size_t briefing_measure_knowledge(const struct model *model);
void briefing_pack_knowledge(const struct model *model, struct packer *packer);
void briefing_unpack_knowledge(struct model *model, struct unpacker *unpacker);

// Rises when a move has shown what only following it can tell the judge, such as who uses a file. A lesson may come of
// that and another explorer's.
uint64_t briefing_insights(const struct model *model);

// Whether a move has needed what only the judge can get, such as more of standard input. The search must start again.
bool briefing_is_lacking(const struct model *model);

// For a checkpoint. Another judge takes the knowledge on, and adopts the lessons. It says false if it had more of its
// own, and so would have other states.
void briefing_bequeath(const struct model *judge, struct packer *packer);
bool briefing_inherit(struct model *judge, struct unpacker *unpacker);

// Likewise what the models of a check have seen of the world, as files/common.h has it.
uint64_t briefing_measure_inputs(const struct model *model);
void briefing_bequeath_inputs(const struct model *model, struct packer *packer);
char *briefing_inherit_inputs(struct model *origin, struct unpacker *unpacker, struct watch *watch);

#endif
