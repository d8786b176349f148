! What the module mpi converts: indices, statuses, strings, logicals, sentinels and arrays of handles.
! check: -p=2 -- requests => ok outputs:0=2
! check: -p=1 -- strings => ok
! check: -p=2 -- sentinels => ok
! check: -p=2 -- types => ok
! check: -p=2 -- topologies => ok
! check: -p=1 -- errors => warn:mpi/invalid-arg/rank at:errors
! check: -p=1 -- port => incomplete says:MPI_Close_port
program values
  use, intrinsic :: iso_c_binding
  use mpi
  implicit none
  character(16) :: mode
  integer :: rank, ierr
  call get_command_argument(1, mode)
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  if (mode == 'requests') call requests
  if (mode == 'strings') call strings
  if (mode == 'sentinels') call sentinels
  if (mode == 'types') call types
  if (mode == 'topologies') call topologies
  if (mode == 'errors') call errors
  if (mode == 'port') call MPI_Close_port('a', ierr)
  call MPI_Finalize(ierr)
contains
  subroutine requests
    integer :: handles(2), got(2), statuses(MPI_STATUS_SIZE, 2), indices(2), first, done, i
    logical :: flag
    do i = 1, 2
      if (rank == 0) call MPI_Irecv(got(i), 1, MPI_INTEGER, 1, i, MPI_COMM_WORLD, handles(i), ierr)
      if (rank == 1) call MPI_Send(10 * i, 1, MPI_INTEGER, 0, i, MPI_COMM_WORLD, ierr)
    end do
    if (rank == 1) return
    call MPI_Waitany(2, handles, first, statuses(:, 1), ierr)
    if (handles(first) /= MPI_REQUEST_NULL .or. statuses(MPI_TAG, 1) /= first .or. got(first) /= 10 * first) error stop
    indices = -5
    call MPI_Waitsome(2, handles, done, indices, statuses, ierr)
    if (done /= 1 .or. any(indices /= [3 - first, -5]) .or. statuses(MPI_SOURCE, 1) /= 1) error stop
    call MPI_Testany(2, handles, i, flag, MPI_STATUS_IGNORE, ierr)
    if (i /= MPI_UNDEFINED .or. .not. flag) error stop
    call MPI_Waitall(2, handles, MPI_STATUSES_IGNORE, ierr)
    print *, first
  end subroutine

  subroutine strings
    character(MPI_MAX_OBJECT_NAME) :: name
    character(MPI_MAX_PROCESSOR_NAME) :: host
    character(4) :: short
    integer :: info, length
    logical :: flag
    call MPI_Comm_set_name(MPI_COMM_SELF, ' me  ', ierr)
    call MPI_Comm_get_name(MPI_COMM_SELF, name, length, ierr)
    if (name /= ' me' .or. length /= 3) error stop
    call MPI_Info_create(info, ierr)
    call MPI_Info_set(info, '  key ', ' a value  ', ierr)
    call MPI_Info_get_nthkey(info, 0, name, ierr)
    if (name /= 'key') error stop
    call MPI_Info_get(info, 'none', len(name), name, flag, ierr)
    if (flag .or. name /= 'key') error stop
    length = len(short)
    call MPI_Info_get_string(info, 'key', length, short, flag, ierr)
    if (.not. flag .or. short /= 'a va' .or. length /= 7) error stop
    call MPI_Info_free(info, ierr)
    if (info /= MPI_INFO_NULL) error stop
    call MPI_Get_processor_name(host, length, ierr)
    call MPI_Get_processor_name(short, length, ierr)
    if (host == '' .or. short /= host(:4)) error stop
  end subroutine

  subroutine sentinels
    integer, volatile :: x
    integer :: whole, size, unused
    integer(MPI_ADDRESS_KIND) :: place(1)
    x = rank + 1
    call MPI_Allreduce(MPI_IN_PLACE, x, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierr)
    if (x /= 3) error stop
    call MPI_Get_address(x, place(1), ierr)
    call MPI_Type_create_hindexed(1, [1], place, MPI_INTEGER, whole, ierr)
    call MPI_Type_commit(whole, ierr)
    x = 7 + rank
    call MPI_Bcast(MPI_BOTTOM, 1, whole, 1, MPI_COMM_WORLD, ierr)
    if (x /= 8 .or. MPI_Aint_diff(MPI_Aint_add(place(1), 4_MPI_ADDRESS_KIND), place(1)) /= 4) error stop
    call MPI_Type_free(whole, ierr)
    call MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0, ierr)
    unused = 5
    call MPI_Buffer_detach(unused, size, ierr)
    if (unused /= 5) error stop
  end subroutine

  subroutine types
    type(c_ptr) :: memory
    real(8), pointer :: cells(:)
    integer :: mixed, old, precise, size, extent, numbers(3), members(2), out(2), in(2)
    integer(MPI_ADDRESS_KIND) :: places(2)
    call MPI_Alloc_mem(16_MPI_ADDRESS_KIND, MPI_INFO_NULL, memory, ierr)
    call c_f_pointer(memory, cells, [2])
    call MPI_Sizeof(cells, size, ierr)
    if (size /= 8) error stop
    call MPI_Type_create_f90_real(15, 300, precise, ierr)
    cells = rank
    call MPI_Bcast(cells, 2, precise, 1, MPI_COMM_WORLD, ierr)
    if (any(cells /= 1)) error stop
    call MPI_Free_mem(cells, ierr)
    call MPI_Type_struct(2, [1, 1], [0, 8], [MPI_INTEGER, MPI_REAL8], old, ierr)
    call MPI_Type_extent(old, extent, ierr)
    call MPI_Type_get_contents(old, 3, 2, 2, numbers, places, members, ierr)
    if (extent /= 16 .or. any(places /= [0, 8]) .or. any(members /= [MPI_INTEGER, MPI_REAL8])) error stop
    call MPI_Type_free(old, ierr)
    call MPI_Type_contiguous(1, MPI_INTEGER, mixed, ierr)
    call MPI_Type_commit(mixed, ierr)
    out = [1, 2] + 10 * rank
    members = [MPI_INTEGER, mixed]
    call MPI_Alltoallw(out, [1, 1], [0, 4], members, in, [1, 1], [0, 4], members, MPI_COMM_WORLD, ierr)
    if (any(in /= [1, 11] + rank)) error stop
    call MPI_Type_free(mixed, ierr)
  end subroutine

  subroutine topologies
    integer :: comm, dims(2), coords(2), ins, outs
    logical :: periods(2), weighted
    call MPI_Cart_create(MPI_COMM_WORLD, 2, [2, 1], [.true., .false.], .false., comm, ierr)
    call MPI_Cart_get(comm, 2, dims, periods, coords, ierr)
    if (any(periods .neqv. [.true., .false.]) .or. coords(1) /= rank) error stop
    call MPI_Comm_free(comm, ierr)
    call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, [1 - rank], MPI_UNWEIGHTED, 1, [1 - rank], MPI_UNWEIGHTED, &
                                        MPI_INFO_NULL, .false., comm, ierr)
    call MPI_Dist_graph_neighbors_count(comm, ins, outs, weighted, ierr)
    if (weighted) error stop
    call MPI_Comm_free(comm, ierr)
  end subroutine

  subroutine errors
    character(MPI_MAX_ERROR_STRING) :: text
    integer :: code, length
    call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN, ierr)
    call MPI_Send(rank, 1, MPI_INTEGER, 5, 0, MPI_COMM_WORLD, code) ! HERE:errors
    call MPI_Error_string(code, text, length, ierr)
    if (code /= MPI_ERR_RANK .or. text(:12) /= 'MPI_ERR_RANK' .or. len_trim(text) /= length) error stop
  end subroutine
end program
