! The compiler passes a copy, and MPI keeps its address beyond the call.
! flags: -fallow-argument-mismatch -w
! check: -p=1 -- receive => fortran/copied-argument at:receive says:a(1,:)
! check: -p=1 -- send => fortran/copied-argument at:send says:fixed(1,:)
! check: -p=1 -- shape => fortran/copied-argument at:shape says:copied
! check: -p=1 -- component => fortran/copied-argument at:component says:points%x
! check: -p=1 -- value => fortran/copied-argument at:value says:n+1
! check: -p=1 -- persistent => fortran/copied-argument at:persistent says:copied
! check: -p=1 -- origin => fortran/copied-argument at:origin says:copied
! check: -p=1 -- window => fortran/copied-argument at:window says:copied
! check: -p=1 -- address => fortran/copied-argument at:address says:copied
! check: -p=1 -- wrapper => fortran/copied-argument at:wrapper says:copied
! check: -p=1 -- reader => fortran/copied-argument at:reader says:copied
module posting
  use mpi
  implicit none
  integer :: ierr, request
contains
  subroutine post_shape(v)
    real :: v(:)
    call mpi_irecv(v, size(v), MPI_REAL, 0, 0, MPI_COMM_WORLD, request, ierr) ! HERE:shape
  end subroutine

  subroutine post_receive(v)
    real :: v(4)
    call mpi_irecv(v, 4, MPI_REAL, 0, 0, MPI_COMM_WORLD, request, ierr)
  end subroutine

  subroutine post_send(n)
    integer, intent(in) :: n
    call mpi_isend(n, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request, ierr)
  end subroutine
end module

program copies
  use posting
  type point
    real :: x = 0, y = 0
  end type
  character(16) :: mode
  real, allocatable :: a(:, :)
  real :: fixed(4, 4), exposed(4)
  type(point) :: points(4)
  integer :: n, got, window
  integer(MPI_ADDRESS_KIND) :: place
  call get_command_argument(1, mode)
  call mpi_init(ierr)
  n = 3 + command_argument_count()
  allocate (a(n, n), source=0.0)
  fixed = n
  request = MPI_REQUEST_NULL
  select case (mode)
  case ('receive')
    call mpi_irecv(a(1, :), 4, MPI_REAL, 0, 0, &
                   MPI_COMM_WORLD, request, ierr) ! HERE:receive
  case ('send')
    call mpi_isend(fixed(1, :), 4, MPI_REAL, 0, 0, MPI_COMM_WORLD, request, ierr) ! HERE:send
  case ('shape')
    call post_shape(a(:, 1))
    call mpi_send(fixed, 4, MPI_REAL, 0, 0, MPI_COMM_WORLD, ierr)
    call mpi_wait(request, MPI_STATUS_IGNORE, ierr)
    call post_shape(a(1, :))
  case ('component')
    call mpi_ibcast(points%x, 4, MPI_REAL, 0, MPI_COMM_WORLD, request, ierr) ! HERE:component
  case ('value')
    call mpi_isend(n + 1, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request, ierr) ! HERE:value
  case ('persistent')
    call mpi_send_init(fixed(2, :), 16, MPI_BYTE, 0, 0, MPI_COMM_WORLD, request, ierr) ! HERE:persistent
  case ('origin')
    call mpi_win_create(exposed, 16_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, window, ierr)
    call mpi_win_fence(0, window, ierr)
    call mpi_put(a(1, :), 4, MPI_REAL, 0, 0_MPI_ADDRESS_KIND, 4, MPI_REAL, window, ierr) ! HERE:origin
  case ('window')
    call mpi_win_create(a(1, :), 16_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, window, ierr) ! HERE:window
  case ('address')
    call mpi_get_address(a(1, :), place, ierr) ! HERE:address
  case ('wrapper')
    call post_receive(a(1, :)) ! HERE:wrapper
  case ('reader')
    call post_send(n + 1)
    call mpi_recv(got, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
  end select
  call mpi_wait(request, MPI_STATUS_IGNORE, ierr) ! HERE:reader
  call mpi_finalize(ierr)
end
