! Two names for the same values are a warning, wherever they meet. Other values of the same size stay an error.
! check: -p=2 -- message => warn:mpi/type-mismatch/synonym at:message says:MPI_REAL8
! check: -p=2 -- collective => warn:mpi/type-mismatch/synonym at:collective
! check: -p=2 -- window => warn:mpi/type-mismatch/synonym at:window
! check: -p=2 -- logical => mpi/type-mismatch at:logical
program synonyms
  use mpi
  character(16) :: mode
  real(8) :: x = 1, y = 2
  integer :: rank, ierr, window, n = 0
  logical :: flag = .true.
  call get_command_argument(1, mode)
  call mpi_init(ierr)
  call mpi_comm_rank(MPI_COMM_WORLD, rank, ierr)
  select case (mode)
  case ('message')
    call mpi_sendrecv(x, 1, MPI_REAL8, 1 - rank, 0, y, 1, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD, &
                      MPI_STATUS_IGNORE, ierr) ! HERE:message
  case ('collective')
    call mpi_bcast(n, 1, merge(MPI_INTEGER, MPI_INTEGER4, rank == 0), 0, MPI_COMM_WORLD, ierr) ! HERE:collective
  case ('window')
    call mpi_win_create(y, 8_MPI_ADDRESS_KIND, 8, MPI_INFO_NULL, MPI_COMM_WORLD, window, ierr)
    call mpi_win_fence(0, window, ierr)
    call mpi_put(x, 1, MPI_REAL8, 1 - rank, 0_MPI_ADDRESS_KIND, 1, MPI_DOUBLE_PRECISION, window, ierr) ! HERE:window
    call mpi_win_fence(0, window, ierr)
    call mpi_win_free(window, ierr)
  case ('logical')
    if (rank == 0) call mpi_send(flag, 1, MPI_LOGICAL, 1, 0, MPI_COMM_WORLD, ierr)
    if (rank == 1) call mpi_recv(n, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr) ! HERE:logical
  end select
  call mpi_finalize(ierr)
end
