! Sentinels, statuses, callbacks and the modules' own procedures, in each of Fortran's bindings. For 2 ranks.
#ifdef F08
#define HANDLE(kind) type(kind)
#define MEMBER(status, name) status%name
#else
#define HANDLE(kind) integer
#define MEMBER(status, name) status(name)
#endif
program dialect
#if defined(F08)
  use mpi_f08
#elif defined(MODULE)
  use mpi
#endif
  implicit none
#if !defined(F08) && !defined(MODULE)
  include 'mpif.h'
#endif
#ifdef F08
  type(MPI_Status) :: status
#else
  integer :: status(MPI_STATUS_SIZE)
#endif
  HANDLE(MPI_Comm) :: copy
  HANDLE(MPI_Request) :: requests(2)
  integer :: e, rank, sum, count, keyval, length
  integer, asynchronous :: sent(4), got(4)
  integer(MPI_ADDRESS_KIND) :: value, extra = 0
  character(MPI_MAX_OBJECT_NAME) :: name
  logical :: found

  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  sum = rank + 1
  call MPI_Allreduce(MPI_IN_PLACE, sum, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, e)
  if (sum /= 3) error stop 1

  sent = rank
  call MPI_Isend(sent, 3, MPI_INTEGER, 1 - rank, 7, MPI_COMM_WORLD, requests(1), e)
  call MPI_Irecv(got, 4, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, requests(2), e)
  call MPI_Wait(requests(2), status, e)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
  call MPI_Get_count(status, MPI_INTEGER, count, e)
  if (count /= 3 .or. MEMBER(status, MPI_SOURCE) /= 1 - rank .or. MEMBER(status, MPI_TAG) /= 7) error stop 2
  if (requests(1) /= MPI_REQUEST_NULL .or. got(3) /= 1 - rank) error stop 3
  call MPI_Recv(got, 1, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, e)

  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_IO, value, found, e)
  if (.not. found .or. value /= MPI_ANY_SOURCE) error stop 4
  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, keyval, extra, e)
  call MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, 42_MPI_ADDRESS_KIND, e)
  call MPI_Comm_dup(MPI_COMM_WORLD, copy, e)
  call MPI_Comm_get_attr(copy, keyval, value, found, e)
  if (.not. found .or. value /= 42) error stop 5
  call MPI_Comm_free(copy, e)
  call MPI_Comm_free_keyval(keyval, e)
  if (.not. copy == MPI_COMM_NULL) error stop 6
  call MPI_Type_get_name(MPI_DOUBLE_PRECISION, name, length, e)
  if (name /= 'MPI_DOUBLE_PRECISION' .or. MPI_Wtime() < 0) error stop 7

#if defined(F08) || defined(MODULE)
  call MPI_Sizeof([1d0, 2d0], count, e)
  if (count /= 8) error stop 8
#endif
#ifdef F08
  call polymorphic(copy)
  sent = [1, 2, 3, 4]
  call MPI_Allreduce(MPI_IN_PLACE, sent(1:3:2), 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  if (any(sent /= [2, 2, 6, 4])) error stop 9
  if (MPI_SUBARRAYS_SUPPORTED) then
    got = 0
    call MPI_Irecv(got(4:1:-2), 2, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(1))
    got(3) = 9
    call MPI_Send(sent(1:3:2), 2, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD)
    call MPI_Wait(requests(1), MPI_STATUS_IGNORE)
    if (any(got /= [0, 6, 9, 2])) error stop 10
  end if
#endif
  call MPI_Finalize(e)
#ifdef F08
contains
  subroutine polymorphic(thing)
    class(*), intent(in) :: thing
    class(*), allocatable :: clone
    allocate (clone, source=thing)
    if (storage_size(clone) /= 32) error stop 11
  end subroutine
#endif
end program
