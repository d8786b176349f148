// Uses each family of constants, in both directions, with whichever mpi.h it is built. For 2 ranks.
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

static int rank, handled;

static int class_of(int code) {
  MPI_Error_class(code, &code);
  return code;
}

static void environment(void) {
  int version, subversion, length, found, *value, level;
  MPI_Get_version(&version, &subversion);
  assert(version == MPI_VERSION && subversion == MPI_SUBVERSION);
  MPI_Query_thread(&level);
  assert(level == MPI_THREAD_SERIALIZED);
  char *name = malloc(MPI_MAX_PROCESSOR_NAME), *text = malloc(MPI_MAX_LIBRARY_VERSION_STRING);
  MPI_Get_processor_name(name, &length);
  MPI_Get_library_version(text, &length);
  free(name), free(text);
  MPI_Comm_get_attr(WORLD, MPI_IO, &value, &found);
  assert(found && *value == MPI_ANY_SOURCE);
  MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &value, &found);
  assert(found && *value >= 32767);
  char long_name[1000] = {0}, kept[MPI_MAX_OBJECT_NAME];
  MPI_Comm_set_name(WORLD, memset(long_name, 'x', MPI_MAX_OBJECT_NAME - 1));
  MPI_Comm_get_name(WORLD, kept, &length);
  assert(length == MPI_MAX_OBJECT_NAME - 1);
  assert(MPI_Comm_f2c(MPI_Comm_c2f(WORLD)) == WORLD && MPI_Type_f2c(MPI_Type_c2f(MPI_INT)) == MPI_INT);
}

static void messages(void) {
  int sent = rank, got = -1, count, index, cancelled, size = sizeof sent + MPI_BSEND_OVERHEAD;
  MPI_Status statuses[2];
  MPI_Request requests[2];
  MPI_Message message;
  void *room = malloc(size);
  MPI_Buffer_attach(room, size);
  MPI_Ibsend(&sent, 1, MPI_INT, !rank, 7, WORLD, &requests[0]);
  MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[1]);
  MPI_Waitall(2, requests, statuses);
  MPI_Buffer_detach(&room, &size);
  free(room);
  MPI_Get_count(&statuses[1], MPI_INT, &count);
  assert(got == !rank && count == 1 && statuses[1].MPI_SOURCE == !rank && statuses[1].MPI_TAG == 7);
  assert(requests[0] == MPI_REQUEST_NULL && requests[1] == MPI_REQUEST_NULL);
  MPI_Waitany(2, requests, &index, statuses);
  assert(index == MPI_UNDEFINED && statuses[0].MPI_SOURCE == MPI_ANY_SOURCE && statuses[0].MPI_TAG == MPI_ANY_TAG);
  MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, statuses);
  assert(message == MPI_MESSAGE_NO_PROC && statuses[0].MPI_SOURCE == MPI_PROC_NULL);
  MPI_Mrecv(NULL, 0, MPI_INT, &message, MPI_STATUS_IGNORE);
  assert(message == MPI_MESSAGE_NULL);
  MPI_Count wide;
  MPI_Status_set_cancelled(statuses, 1);
  MPI_Status_set_elements_x(statuses, MPI_BYTE, 0x380000001);
  MPI_Test_cancelled(statuses, &cancelled);
  MPI_Get_elements_x(statuses, MPI_BYTE, &wide);
  assert(cancelled && wide == 0x380000001);
}

static void keep_larger(void *in, void *both, int *count, MPI_Datatype *type) {
  assert(*type == MPI_INT && *count == 1);
  if (*(int *)in > *(int *)both) *(int *)both = *(int *)in;
}

static void collectives(void) {
  int value = rank, ones[2] = {1, 1}, places[2] = {0, sizeof(int)}, sent[2] = {rank, rank}, got[2];
  MPI_Op op;
  MPI_Op_create(keep_larger, 1, &op);
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, op, WORLD);
  MPI_Op_free(&op);
  assert(value == 1 && op == MPI_OP_NULL);
  MPI_Datatype types[2] = {MPI_INT, MPI_INT};
  MPI_Request request;
  MPI_Ialltoallw(sent, ones, places, types, got, ones, places, types, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  assert(got[0] == 0 && got[1] == 1);
  MPI_Comm both;
  MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, !rank, 5, &both);
  MPI_Bcast(sent, 1, MPI_INT, rank ? MPI_ROOT : 0, both);
  assert(sent[0] == 1);
  MPI_Comm_free(&both);
}

static void datatypes(void) {
  int sizes[2] = {4, 4}, ways[2] = {MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_NONE}, grid[2] = {2, 1};
  int arguments[2] = {2, MPI_DISTRIBUTE_DFLT_DARG}, integers[12], counts[3], combiner;
  MPI_Datatype type, old;
  MPI_Type_create_darray(2, rank, 2, sizes, ways, arguments, grid, MPI_ORDER_FORTRAN, MPI_DOUBLE, &type);
  MPI_Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &combiner);
  MPI_Type_get_contents(type, 12, 0, 1, integers, NULL, &old);
  assert(combiner == MPI_COMBINER_DARRAY && old == MPI_DOUBLE && integers[11] == MPI_ORDER_FORTRAN);
  assert(!memcmp(&integers[5], ways, sizeof ways) && !memcmp(&integers[7], arguments, sizeof arguments));
  assert(integers[4] == 4 && integers[9] == 2);
  MPI_Type_free(&type);
  MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &type);
  assert(type == MPI_REAL8 || type == MPI_DOUBLE_PRECISION || type == MPI_DOUBLE);
}

static void communicators(void) {
  int size = 2, open = 0, from, to, answer, keyval, found, ranks[1] = {MPI_PROC_NULL}, translated[1];
  MPI_Comm line, copy;
  MPI_Group group;
  MPI_Cart_create(WORLD, 1, &size, &open, 0, &line);
  MPI_Cart_shift(line, 0, 1, &from, &to);
  assert((rank ? to : from) == MPI_PROC_NULL);
  MPI_Topo_test(line, &answer);
  assert(answer == MPI_CART);
  MPI_Comm_compare(line, WORLD, &answer);
  assert(answer == MPI_CONGRUENT);
  MPI_Comm_group(line, &group);
  MPI_Group_translate_ranks(group, 1, ranks, group, translated);
  assert(translated[0] == MPI_PROC_NULL);
  MPI_Group_free(&group);
  void *value;
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &keyval, NULL);
  MPI_Comm_set_attr(line, keyval, &size);
  MPI_Comm_dup(line, &copy);
  MPI_Comm_get_attr(copy, keyval, &value, &found);
  MPI_Comm_free_keyval(&keyval);
  assert(found && value == &size && keyval == MPI_KEYVAL_INVALID);
  MPI_Comm_free(&copy), MPI_Comm_free(&line);
  MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &copy);
  MPI_Comm_free(&copy);
  to = !rank;
  MPI_Dist_graph_create_adjacent(WORLD, 1, &to, MPI_UNWEIGHTED, 1, &to, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &copy);
  MPI_Dist_graph_neighbors_count(copy, &from, &to, &answer);
  assert(!answer);
  MPI_Comm_free(&copy);
}

static void windows(void) {
  int *memory, *value, found, got;
  MPI_Win win;
  MPI_Win_allocate(sizeof *memory, sizeof *memory, MPI_INFO_NULL, WORLD, &memory, &win);
  MPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, &value, &found);
  assert(found && *value == MPI_WIN_FLAVOR_ALLOCATE);
  MPI_Win_get_attr(win, MPI_WIN_MODEL, &value, &found);
  assert(found && *value == MPI_WIN_UNIFIED);
  MPI_Win_fence(MPI_MODE_NOPRECEDE | MPI_MODE_NOSTORE, win);
  MPI_Put(&rank, 1, MPI_INT, !rank, 0, 1, MPI_INT, win);
  MPI_Win_fence(MPI_MODE_NOSUCCEED | MPI_MODE_NOPUT, win);
  MPI_Barrier(WORLD);
  MPI_Win_lock(MPI_LOCK_SHARED, !rank, MPI_MODE_NOCHECK, win);
  MPI_Get(&got, 1, MPI_INT, !rank, 0, 1, MPI_INT, win);
  MPI_Win_unlock(!rank, win);
  assert(got == rank);
  MPI_Win_free(&win);
}

static void note_error(MPI_Comm *comm, int *code, ...) {
  assert(*comm == WORLD);
  handled = *code;
}

static void errors(void) {
  int class, code, length, found, *last;
  char text[MPI_MAX_ERROR_STRING];
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(note_error, &handler);
  MPI_Comm_set_errhandler(WORLD, handler);
  MPI_Errhandler_free(&handler);
  assert(class_of(MPI_Bcast(&code, 1, MPI_INT, 5, WORLD)) == MPI_ERR_ROOT && class_of(handled) == MPI_ERR_ROOT);
  // No negative number is a rank but those that have names here.
  for (int peer = -5; peer < 0; peer++)
    assert(class_of(MPI_Send(NULL, 0, MPI_INT, peer, 0, WORLD)) == (peer == MPI_PROC_NULL ? 0 : MPI_ERR_RANK));
  assert(class_of(MPI_Recv(NULL, 0, MPI_INT, 0, MPI_ANY_TAG == -1 ? -2 : -1, WORLD, MPI_STATUS_IGNORE)) == MPI_ERR_TAG);
  MPI_Add_error_class(&class);
  MPI_Add_error_code(class, &code);
  MPI_Add_error_string(code, "mine");
  MPI_Error_string(code, text, &length);
  MPI_Comm_get_attr(WORLD, MPI_LASTUSEDCODE, &last, &found);
  assert(class > MPI_ERR_LASTCODE && class_of(code) == class && *last >= class && !strcmp(text, "mine"));
  MPI_Comm_call_errhandler(WORLD, code);
  assert(handled == code);
  MPI_Error_string(MPI_ERR_TRUNCATE, text, &length);
  assert(strstr(text, "truncated"));
}

static void tools(void) {
  int level, count, index;
  assert(MPI_T_cvar_get_num(&count) == MPI_T_ERR_NOT_INITIALIZED);
  assert(MPI_T_init_thread(MPI_THREAD_SERIALIZED, &level) == MPI_SUCCESS && level == MPI_THREAD_SERIALIZED);
  assert(MPI_T_cvar_get_num(&count) == MPI_SUCCESS);
  assert(MPI_T_cvar_get_index("no such variable", &index) == MPI_T_ERR_INVALID_NAME);
  assert(MPI_T_cvar_get_info(count, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL) == MPI_T_ERR_INVALID_INDEX);
  assert(MPI_T_finalize() == MPI_SUCCESS);
}

int main(int argc, char **argv) {
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm_rank(WORLD, &rank);
  environment();
  messages();
  collectives();
  datatypes();
  communicators();
  windows();
  errors();
  handled = 0;
  tools();
  assert(!handled);
  MPI_Finalize();
  return 0;
}
