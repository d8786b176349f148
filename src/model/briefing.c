#include "model/briefing.h"

#include "files/common.h"
#include "files/files.h"
#include "model/state/lessons.h"
#include "model/twins/knowledge.h"
#include "model/twins/twins.h"

const char *briefing_obstacle(const struct model *model) {
  return model->lessons->kinds >> LESSON_WIDE & 1 ? "the samples of a wide wait are compared with each other" : NULL;
}

void briefing_make_judge(struct model *model, bool is_judge) {
  twins_rest(model->twins, is_judge);
  model_adopt(model);
}

void briefing_pack(const struct model *judge, struct packer *packer) {
  struct model_options options = judge->options;
  options.input = (struct bytes){0};
  pack_plain(packer, options);
  pack_bytes(packer, judge->options.input);
  common_pack(files_common(judge->files), packer);
  briefing_pack_knowledge(judge, packer);
}

struct model *briefing_unpack(struct unpacker *unpacker, struct ranks *ranks, struct places *places) {
  struct model_options options;
  unpack_plain(unpacker, options);
  struct bytes input = unpack_bytes(unpacker);
  options.input = store_field(unpacker->store, intern_add(&unpacker->store->fields, input.bytes, input.size));
  struct model *model = model_new(options, unpacker->store, ranks, places);
  common_unpack(files_common(model->files), unpacker);
  briefing_unpack_knowledge(model, unpacker);
  model_adopt(model);
  return model;
}

size_t briefing_measure_knowledge(const struct model *model) {
  return model->lessons->known.count + knowledge_measure(model->twins) + model->has_any_tag + model->could_serve +
         model->wants_answer_slots;
}

void briefing_pack_knowledge(const struct model *model, struct packer *packer) {
  lessons_pack(model->lessons, packer);
  knowledge_pack(model->twins, packer);
  pack_word(packer, model->has_any_tag);
  pack_word(packer, model->could_serve);
  pack_word(packer, model->wants_answer_slots);
}

void briefing_unpack_knowledge(struct model *model, struct unpacker *unpacker) {
  lessons_unpack(model->lessons, unpacker);
  knowledge_unpack(model->twins, unpacker);
  model->has_any_tag |= unpack_word(unpacker);
  model->could_serve |= unpack_word(unpacker);
  model->wants_answer_slots |= unpack_word(unpacker);
  if (model->relies_on_tags && model->has_any_tag)
    twins_never_unite(model->twins, record_stack(model->store, model->relies_on_tags));
}

uint64_t briefing_insights(const struct model *model) {
  return model->insights;
}

bool briefing_is_lacking(const struct model *model) {
  return files_common(model->files)->is_lacking;
}

void briefing_bequeath(const struct model *judge, struct packer *packer) {
  assert(!model_has_learnt(judge));
  briefing_pack_knowledge(judge, packer);
  pack_word(packer, (uint32_t)judge->lessons->adopted + judge->could_serve);
}

bool briefing_inherit(struct model *judge, struct unpacker *unpacker) {
  briefing_unpack_knowledge(judge, unpacker);
  model_adopt(judge);
  return unpack_word(unpacker) == judge->lessons->adopted + judge->could_serve;
}

uint64_t briefing_measure_inputs(const struct model *model) {
  return common_measure(files_common(model->files));
}

void briefing_bequeath_inputs(const struct model *model, struct packer *packer) {
  common_bequeath(files_common(model->files), packer);
}

char *briefing_inherit_inputs(struct model *origin, struct unpacker *unpacker, struct watch *watch) {
  return common_inherit(files_common(origin->files), unpacker, watch);
}
