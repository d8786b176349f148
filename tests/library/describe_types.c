// Builds the datatypes that a file describes, one to a line, and prints how each behaves: its size, bounds and
// contents, which bytes it packs, and where it unpacks them. test_datatypes.py compares two libraries with it.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 8, ITEMS = 2 };

static int read_number(FILE *in) {
  int number;
  if (fscanf(in, "%d", &number) != 1) exit(2);
  return number;
}

struct list {
  int ints[MOST];
  MPI_Aint addresses[MOST];
};

static struct list read_list(FILE *in, int count) {
  struct list list = {0};
  for (int i = 0; i < count; i++) list.addresses[i] = list.ints[i] = read_number(in);
  return list;
}

static void free_if_derived(MPI_Datatype *type) {
  int integers, addresses, types, combiner;
  MPI_Type_get_envelope(*type, &integers, &addresses, &types, &combiner);
  if (combiner != MPI_COMBINER_NAMED) MPI_Type_free(type);
}

// Every constructor comes as its name, a count, three numbers, four lists of that count, and its older types.
static MPI_Datatype read_type(FILE *in, const char *name) {
  const MPI_Datatype basics[] = {MPI_CHAR,      MPI_SHORT, MPI_INT, MPI_DOUBLE, MPI_C_DOUBLE_COMPLEX,
                                 MPI_SHORT_INT, MPI_2INT};
  if (!strcmp(name, "basic")) return basics[read_number(in)];
  int n = read_number(in), old_count = strcmp(name, "struct") ? 1 : n;
  struct list scalars = read_list(in, 3), a = read_list(in, n), b = read_list(in, n), c = read_list(in, n),
              d = read_list(in, n);
  int x = scalars.ints[0], y = scalars.ints[1], order = scalars.ints[2] ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
  MPI_Datatype old[MOST] = {0}, type = MPI_DATATYPE_NULL;
  for (int i = 0; i < old_count; i++) {
    char inner[32];
    if (fscanf(in, "%31s", inner) != 1) exit(2);
    old[i] = read_type(in, inner);
  }
  if (!strcmp(name, "contiguous")) MPI_Type_contiguous(x, *old, &type);
  if (!strcmp(name, "vector")) MPI_Type_vector(n, x, y, *old, &type);
  if (!strcmp(name, "hvector")) MPI_Type_create_hvector(n, x, y, *old, &type);
  if (!strcmp(name, "indexed")) MPI_Type_indexed(n, a.ints, b.ints, *old, &type);
  if (!strcmp(name, "hindexed")) MPI_Type_create_hindexed(n, a.ints, b.addresses, *old, &type);
  if (!strcmp(name, "block")) MPI_Type_create_indexed_block(n, x, b.ints, *old, &type);
  if (!strcmp(name, "hblock")) MPI_Type_create_hindexed_block(n, x, b.addresses, *old, &type);
  if (!strcmp(name, "struct")) MPI_Type_create_struct(n, a.ints, b.addresses, old, &type);
  if (!strcmp(name, "subarray")) MPI_Type_create_subarray(n, a.ints, b.ints, c.ints, order, *old, &type);
  if (!strcmp(name, "resized")) MPI_Type_create_resized(*old, x, y, &type);
  if (!strcmp(name, "dup")) MPI_Type_dup(*old, &type);
  if (!strcmp(name, "darray")) {
    for (int i = 0; i < n; i++) {
      b.ints[i] = (int[]){MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC}[b.ints[i]];
      if (!c.ints[i]) c.ints[i] = MPI_DISTRIBUTE_DFLT_DARG;
    }
    MPI_Type_create_darray(x, y, n, a.ints, b.ints, c.ints, d.ints, order, *old, &type);
  }
  for (int i = 0; i < old_count; i++) free_if_derived(&old[i]);
  return type;
}

static unsigned long checksum(const unsigned char *bytes, size_t size) {
  unsigned long sum = 0;
  for (size_t i = 0; i < size; i++) sum = sum * 1000003 + bytes[i];
  return sum;
}

// The data goes through MPI_Pack, and back through MPI_Unpack and through a message. Types may overlap themselves, so
// the way back is only taken if `writable`.
static void print_data(MPI_Datatype type, int size, MPI_Aint lowest, MPI_Aint span, int writable) {
  unsigned char *memory = malloc(span), *packed = malloc((size_t)size * ITEMS);
  for (MPI_Aint i = 0; i < span; i++) memory[i] = (i * 7 + i / 251) % 199 + 1;
  int position = 0, items;
  MPI_Pack(memory - lowest, ITEMS, type, packed, size * ITEMS, &position, MPI_COMM_SELF);
  printf(" packed=%d:%lx", position, checksum(packed, position));
  if (writable) {
    memset(memory, 0, span);
    MPI_Unpack(packed, position, &(int){0}, memory - lowest, ITEMS, type, MPI_COMM_SELF);
    printf(" unpacked=%lx", checksum(memory, span));
    memset(memory, 0, span);
    MPI_Status status;
    MPI_Sendrecv(packed, size, MPI_PACKED, 0, 0, memory - lowest, ITEMS, type, 0, 0, MPI_COMM_SELF, &status);
    MPI_Get_count(&status, type, &items);
    printf(" received=%d:%lx", items, checksum(memory, span));
  }
  free(packed);
  free(memory);
}

// Whether no byte occurs twice, found by packing the offset of each.
static int is_writable(MPI_Datatype type, int size, MPI_Aint lowest, MPI_Aint span) {
  size_t count = (size_t)size * ITEMS, *offsets = calloc(count, sizeof *offsets);
  unsigned char *memory = malloc(span), *packed = malloc(count);
  for (int shift = 0; (span - 1) >> shift; shift += 8) {
    for (MPI_Aint i = 0; i < span; i++) memory[i] = i >> shift;
    MPI_Pack(memory - lowest, ITEMS, type, packed, (int)count, &(int){0}, MPI_COMM_SELF);
    for (size_t i = 0; i < count; i++) offsets[i] |= (size_t)packed[i] << shift;
  }
  memset(memory, 0, span);
  int writable = 1;
  for (size_t i = 0; i < count; i++) writable &= !memory[offsets[i]]++;
  free(packed);
  free(memory);
  free(offsets);
  return writable;
}

static void describe(MPI_Datatype type) {
  int size, integers, addresses, types, combiner;
  MPI_Aint lower, extent, true_lower, true_extent;
  MPI_Type_size(type, &size);
  MPI_Type_get_extent(type, &lower, &extent);
  MPI_Type_get_true_extent(type, &true_lower, &true_extent);
  MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
  printf("size=%d envelope=%d,%d,%d", size, integers, addresses, types);
  if (size) {
    printf(" bounds=%ld,%ld true=%ld,%ld", (long)lower, (long)extent, (long)true_lower, (long)true_extent);
    MPI_Aint lowest = true_lower + (extent < 0 ? extent * (ITEMS - 1) : 0),
             span = true_extent + labs(extent) * (ITEMS - 1);
    print_data(type, size, lowest, span, is_writable(type, size, lowest, span));
  }
  putchar('\n');
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  FILE *in = fopen(argv[1], "r");
  for (char name[32]; fscanf(in, "%31s", name) == 1;) {
    MPI_Datatype type = read_type(in, name);
    MPI_Type_commit(&type);
    describe(type);
    free_if_derived(&type);
  }
  fclose(in);
  MPI_Finalize();
  return 0;
}
