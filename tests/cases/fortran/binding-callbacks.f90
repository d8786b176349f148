! mpi_f08: the four kinds of callbacks, large counts, keywords, and the profiling names.
! check: -p=3 -- operation => ok
! check: -p=1 -- attributes => ok
! check: -p=1 -- handler => warn:mpi/invalid-arg/tag at:handler
! check: -p=1 -- generalized => ok
! check: -p=2 -- large => ok
module callbacks
  use, intrinsic :: iso_c_binding
  use mpi_f08
  implicit none
  integer :: calls = 0
contains
  subroutine append(invec, inoutvec, len, datatype)
    type(c_ptr), value :: invec, inoutvec
    integer :: len
    type(MPI_Datatype) :: datatype
    integer, pointer :: in(:), inout(:)
    if (datatype /= MPI_INTEGER) error stop
    call c_f_pointer(invec, in, [len])
    call c_f_pointer(inoutvec, inout, [len])
    inout = in + inout
  end subroutine

  subroutine copy(comm, keyval, extra, old, new, flag, ierror)
    type(MPI_Comm) :: comm
    integer :: keyval, ierror
    integer(MPI_ADDRESS_KIND) :: extra, old, new
    logical :: flag
    new = old + extra
    flag = comm == MPI_COMM_WORLD
    ierror = MPI_SUCCESS
  end subroutine

  subroutine delete(comm, keyval, value, extra, ierror)
    type(MPI_Comm) :: comm
    integer :: keyval, ierror
    integer(MPI_ADDRESS_KIND) :: value, extra
    calls = calls + int(mod(value, 100_MPI_ADDRESS_KIND))
    ierror = MPI_SUCCESS
  end subroutine

  subroutine handler(comm, code)
    type(MPI_Comm) :: comm
    integer :: code
    if (comm == MPI_COMM_WORLD) calls = code
  end subroutine

  subroutine query(state, status, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    type(MPI_Status) :: status
    integer :: ierror
    status%MPI_TAG = int(state)
    call MPI_Status_set_elements(status, MPI_INTEGER, 3, ierror)
  end subroutine

  subroutine release(state, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    integer :: ierror
    calls = calls + 1
    ierror = MPI_SUCCESS
  end subroutine

  subroutine cancel(state, complete, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    logical :: complete
    integer :: ierror
    if (.not. complete) calls = calls + 10
    ierror = MPI_SUCCESS
  end subroutine
end module

program main
  use callbacks
  implicit none
  integer(MPI_ADDRESS_KIND), parameter :: big = 10_MPI_ADDRESS_KIND**12
  character(16) :: mode
  type(MPI_Op) :: op
  type(MPI_Comm) :: comm
  type(MPI_Errhandler) :: errhandler
  type(MPI_Request) :: request
  type(MPI_Status) :: status
  integer(MPI_ADDRESS_KIND) :: value
  integer(MPI_COUNT_KIND) :: many
  integer :: rank, keys(2), x(2), code
  logical :: flag
  call get_command_argument(1, mode)
  call MPI_Init()
  call PMPI_Comm_rank(rank=rank, comm=MPI_COMM_WORLD)
  x = [rank, 1]
  select case (mode)
  case ('operation')
    call MPI_Op_create(append, .true., op)
    call MPI_Allreduce(MPI_IN_PLACE, x, 2, MPI_INTEGER, op, MPI_COMM_WORLD)
    call MPI_Op_free(op)
    if (any(x /= 3) .or. op /= MPI_OP_NULL) error stop
  case ('attributes')
    call MPI_Comm_create_keyval(copy, delete, keys(1), 2_MPI_ADDRESS_KIND)
    call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, keys(2), 0_MPI_ADDRESS_KIND)
    call MPI_Comm_set_attr(MPI_COMM_WORLD, keys(1), big + 1)
    call MPI_Comm_set_attr(MPI_COMM_WORLD, keys(2), -big)
    call MPI_Comm_dup(MPI_COMM_WORLD, comm)
    call MPI_Comm_get_attr(comm, keys(1), value, flag)
    if (.not. flag .or. value /= big + 3) error stop
    call MPI_Comm_get_attr(comm, keys(2), value, flag)
    if (.not. flag .or. value /= -big) error stop
    call MPI_Comm_free(comm)
    if (calls /= 3) error stop
    call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_IO, value, flag)
    if (value /= MPI_ANY_SOURCE) error stop
    call MPI_Comm_free_keyval(keys(1))
    call MPI_Comm_free_keyval(keys(2))
  case ('handler')
    call MPI_Comm_create_errhandler(handler, errhandler)
    call MPI_Comm_set_errhandler(MPI_COMM_WORLD, errhandler)
    call MPI_Errhandler_free(errhandler)
    call MPI_Send(x, 2, MPI_INTEGER, 0, -7, MPI_COMM_WORLD, code) ! HERE:handler
    if (code /= MPI_ERR_TAG .or. calls /= code) error stop
  case ('generalized')
    value = 42
    call MPI_Grequest_start(query, release, cancel, value, request)
    call MPI_Cancel(request)
    call MPI_Grequest_complete(request)
    call MPI_Wait(request, status)
    call MPI_Get_count(status, MPI_INTEGER, code)
    if (status%MPI_TAG /= 42 .or. code /= 3 .or. calls /= 11) error stop
  case ('large')
    many = 2
    call MPI_Sendrecv_replace(x, many, MPI_INTEGER, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD, status)
    many = -1
    call MPI_Get_count(status, MPI_INTEGER, many)
    if (x(1) /= 1 - rank .or. many /= 2) error stop
  end select
  call MPI_Finalize()
end program
