// Writes and reads through random views, and prints what lies in the file. The argument is their number.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_BYTES = 1 << 16, MOST_ITEMS = 40, MOST_EXTENT = 512, BLOCKS = 3 };

static int between(int low, int high) {
  static unsigned state = 1;
  state = state * 1103515245 + 12345;
  return low + (int)(state >> 16) % (high - low + 1);
}

static MPI_Aint extent_of(MPI_Datatype type) {
  MPI_Aint lower, extent;
  MPI_Type_get_extent(type, &lower, &extent);
  return extent;
}

// Its displacements rise, and its lower bound is 0. MPICH 4.0 misplaces or hangs on an indexed type of resized ones.
static MPI_Datatype around(MPI_Datatype inner, int width) {
  MPI_Datatype type;
  int length = between(1, 3), lengths[BLOCKS], places[BLOCKS], sizes[2], parts[2], starts[2];
  for (int i = 0; i < BLOCKS; i++) {
    lengths[i] = between(1, 2);
    places[i] = i ? places[i - 1] + lengths[i - 1] + between(0, 2) : 0;
  }
  for (int i = 0; i < 2; i++) {
    sizes[i] = between(2, 4);
    parts[i] = between(1, sizes[i]);
    starts[i] = between(0, sizes[i] - parts[i]);
  }
  int order = between(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN, gap = between(0, 3);
  switch (between(extent_of(inner) != width, 5)) {
  case 0: MPI_Type_indexed(length, lengths, places, inner, &type); break;
  case 1: MPI_Type_vector(lengths[0] + 1, length, length + gap, inner, &type); break;
  case 2: MPI_Type_create_subarray(2, sizes, parts, starts, order, inner, &type); break;
  case 3: MPI_Type_create_resized(inner, 0, extent_of(inner) + (MPI_Aint)gap * width, &type); break;
  case 4: MPI_Type_create_hvector(length, 1, extent_of(inner) + (MPI_Aint)gap * width, inner, &type); break;
  default:
    MPI_Type_create_darray(4, gap, 2, sizes, (int[]){MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK},
                           (int[]){1, MPI_DISTRIBUTE_DFLT_DARG}, (int[]){2, 2}, order, inner, &type);
  }
  MPI_Type_free(&inner);
  return type;
}

static MPI_Datatype random_filetype(MPI_Datatype etype, int width) {
  MPI_Datatype type;
  MPI_Type_dup(etype, &type);
  for (int depth = between(1, 3); depth && extent_of(type) < MOST_EXTENT / 4; depth--) type = around(type, width);
  MPI_Type_commit(&type);
  return type;
}

static void try_view(FILE *plain) {
  static unsigned char bytes[FILE_BYTES], data[MOST_ITEMS * sizeof(double)];
  const MPI_Datatype etypes[] = {MPI_BYTE, MPI_SHORT, MPI_INT, MPI_DOUBLE};
  int choice = between(0, 3), width = 1 << choice, count = between(1, MOST_ITEMS), offset = between(0, 9);
  MPI_Datatype etype = etypes[choice], filetype = random_filetype(etype, width);
  for (size_t i = 0; i < sizeof data; i++) data[i] = (unsigned char)between(1, 100);
  memset(bytes, 0, sizeof bytes);
  if (fseek(plain, 0, SEEK_SET) || fwrite(bytes, sizeof bytes, 1, plain) != 1 || fflush(plain)) abort();

  MPI_File file;
  MPI_Offset place;
  MPI_File_open(MPI_COMM_SELF, "viewed", MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
  MPI_File_set_view(file, between(0, 20), etype, filetype, "native", MPI_INFO_NULL);
  MPI_File_seek(file, offset, MPI_SEEK_SET);
  MPI_File_write(file, data, count, etype, MPI_STATUS_IGNORE);
  MPI_File_get_byte_offset(file, offset + count - 1, &place);
  MPI_File_read_at(file, between(0, 9), data, count, etype, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Type_free(&filetype);

  if (fseek(plain, 0, SEEK_SET) || fread(bytes, sizeof bytes, 1, plain) != 1) abort();
  printf("last at %lld, read", (long long)place);
  for (int i = 0; i < count * width; i++) printf(" %d", data[i]);
  for (int i = 0; i < FILE_BYTES; i++)
    if (bytes[i]) printf(" %d=%d", i, bytes[i]);
  puts("");
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  FILE *plain = fopen("viewed", "w+");
  if (!plain) abort();
  setbuf(plain, NULL);
  for (long left = strtol(argv[1], NULL, 10); left; left--) try_view(plain);
  fclose(plain);
  return MPI_Finalize();
}
