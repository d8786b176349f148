#include "search/texts.h"

enum { MOST_NODES = 1 << 23, MOST_WORK = 1 << 27, DEEPEST = 10000 };

// A node's first word. A fork is followed by chains with different first bytes, in their order.
enum { FORK, ENDING_FORK, CHAIN };

// Some bytes of a field, and then a string of `next`.
struct chain {
  uint32_t kind, field, offset, length, next;
};

static struct word_list node_of(const struct texts *texts, uint32_t set) {
  return intern_words(&texts->nodes, set);
}

static bool is_chain(const struct texts *texts, uint32_t set) {
  return node_of(texts, set).items[0] == CHAIN;
}

static struct chain chain_of(const struct texts *texts, uint32_t set) {
  return *(const struct chain *)node_of(texts, set).items;
}

static const uint8_t *chain_bytes(const struct texts *texts, struct chain chain) {
  return (const uint8_t *)store_field(texts->store, chain.field).bytes + chain.offset;
}

static uint32_t add_node(struct texts *texts, const void *node, size_t size, double count) {
  uint32_t set = intern_add(&texts->nodes, node, size);
  if (set == texts->counts.count) array_push(&texts->counts, count);
  texts->overflowed |= set >= MOST_NODES;
  return set;
}

static uint32_t add_chain(struct texts *texts, struct chain chain) {
  if (!chain.length || !chain.next || texts->overflowed) return chain.next;
  return add_node(texts, &chain, sizeof chain, texts_count(texts, chain.next));
}

void texts_init(struct texts *texts, const struct store *store) {
  *texts = (struct texts){.store = store};
  intern_init(&texts->nodes);
  tuples_init(&texts->unions, 2);
  array_push(&texts->counts, 0);
  add_node(texts, &(uint32_t){ENDING_FORK}, sizeof(uint32_t), 1);
}

void texts_free(struct texts *texts) {
  intern_free(&texts->nodes);
  tuples_free(&texts->unions);
  free(texts->counts.items);
  free(texts->united.items);
}

uint32_t texts_prepend(struct texts *texts, uint32_t field, uint32_t set) {
  return add_chain(texts, (struct chain){CHAIN, field, 0, (uint32_t)store_field(texts->store, field).size, set});
}

static uint32_t unite(struct texts *texts, uint32_t left, uint32_t right, size_t depth);

// A chain counts as a fork with one branch.
static struct word_list branches_of(const struct texts *texts, const uint32_t *set) {
  struct word_list node = node_of(texts, *set);
  return is_chain(texts, *set) ? (struct word_list){set, 1} : (struct word_list){node.items + 1, node.count - 1};
}

static int first_byte(const struct texts *texts, struct word_list branches, size_t index) {
  return index < branches.count ? *chain_bytes(texts, chain_of(texts, branches.items[index])) : UINT8_MAX + 1;
}

static uint32_t unite_forks(struct texts *texts, uint32_t left, uint32_t right, size_t depth) {
  struct word_list ours = branches_of(texts, &left), theirs = branches_of(texts, &right);
  bool ends = node_of(texts, left).items[0] == ENDING_FORK || node_of(texts, right).items[0] == ENDING_FORK;
  words fork = {0};
  array_push(&fork, ends ? ENDING_FORK : FORK);
  double count = ends;
  for (size_t i = 0, j = 0; i < ours.count || j < theirs.count;) {
    int order = first_byte(texts, ours, i) - first_byte(texts, theirs, j);
    uint32_t our = order <= 0 ? ours.items[i++] : 0, their = order >= 0 ? theirs.items[j++] : 0;
    uint32_t branch = unite(texts, our, their, depth + 1);
    array_push(&fork, branch);
    count += texts_count(texts, branch);
  }
  uint32_t set = texts->overflowed ? left : add_node(texts, fork.items, fork.count * sizeof *fork.items, count);
  free(fork.items);
  return set;
}

// Moves past some bytes, and into the next chain if this one is used up. False if there is none.
static bool advance(const struct texts *texts, struct chain *chain, uint32_t length) {
  chain->offset += length;
  chain->length -= length;
  if (!chain->length && is_chain(texts, chain->next)) *chain = chain_of(texts, chain->next);
  return chain->length;
}

static uint32_t common_length(const struct texts *texts, struct chain left, struct chain right) {
  const uint8_t *ours = chain_bytes(texts, left), *theirs = chain_bytes(texts, right);
  uint32_t most = left.length < right.length ? left.length : right.length, length = ours == theirs ? most : 0;
  while (length < most && ours[length] == theirs[length]) length++;
  return length;
}

static uint32_t unite_chains(struct texts *texts, uint32_t left, uint32_t right, size_t depth) {
  struct chain ours = chain_of(texts, left), theirs = chain_of(texts, right);
  ARRAY(struct chain) common = {0};
  for (uint32_t length; memcmp(&ours, &theirs, sizeof ours) != 0 && (length = common_length(texts, ours, theirs));) {
    array_push(&common, {CHAIN, ours.field, ours.offset, length, 0});
    bool ours_goes_on = advance(texts, &ours, length), theirs_goes_on = advance(texts, &theirs, length);
    if (!ours_goes_on || !theirs_goes_on) break;
  }
  texts->work += common.count;
  uint32_t our_rest = add_chain(texts, ours), their_rest = add_chain(texts, theirs), set = left;
  if (our_rest != their_rest && !texts->overflowed) {
    set = unite_forks(texts, our_rest, their_rest, depth);
    while (common.count) {
      common.items[--common.count].next = set;
      set = add_chain(texts, common.items[common.count]);
    }
  }
  free(common.items);
  return set;
}

static uint32_t unite(struct texts *texts, uint32_t left, uint32_t right, size_t depth) {
  if (!left || !right || left == right) return left ? left : right;
  texts->overflowed |= depth > DEEPEST || ++texts->work > MOST_WORK || texts->united.count > MOST_NODES;
  if (texts->overflowed) return left;
  uint32_t pair = tuples_add(&texts->unions, (uint32_t[]){left < right ? left : right, left < right ? right : left});
  array_extend(&texts->united, (size_t)pair + 1);
  if (!texts->united.items[pair]) {
    uint32_t set =
        (is_chain(texts, left) && is_chain(texts, right) ? unite_chains : unite_forks)(texts, left, right, depth);
    texts->united.items[pair] = set;
  }
  return texts->united.items[pair];
}

uint32_t texts_unite(struct texts *texts, uint32_t left, uint32_t right) {
  return unite(texts, left, right, 0);
}

void texts_list(const struct texts *texts, uint32_t set, size_t limit, void (*visit)(void *context, struct bytes text),
                void *context) {
  struct rest {
    uint32_t set;
    size_t after; // so many bytes
  };
  ARRAY(struct rest) rests = {0};
  ARRAY(char) text = {0};
  array_reserve(&text, 1);
  if (set) array_push(&rests, {set, 0});
  while (rests.count && limit) {
    struct rest rest = rests.items[--rests.count];
    struct word_list node = node_of(texts, rest.set);
    if (node.items[0] == CHAIN) {
      struct chain chain = chain_of(texts, rest.set);
      array_reserve(&text, rest.after + chain.length);
      memcpy(text.items + rest.after, chain_bytes(texts, chain), chain.length);
      array_push(&rests, {chain.next, rest.after + chain.length});
      continue;
    }
    for (size_t i = node.count; --i;) array_push(&rests, {node.items[i], rest.after});
    if (node.items[0] == FORK) continue;
    visit(context, (struct bytes){text.items, rest.after});
    limit--;
  }
  free(rests.items);
  free(text.items);
}
