! Idioms of correct Fortran, which look like mistakes to a comparison of buffers with variables.
! flags: -fallow-argument-mismatch -fcray-pointer -w
! check: -p=2 => ok
module kinds
  implicit none
  integer, parameter :: long = selected_int_kind(18), cells = 4
  integer(long), private :: shadowed = 0
end module

module world
  implicit none
  include 'mpif.h'
  integer :: ierr, shadowed = 1
  type base
    integer :: id = 0
  end type
  type, extends(base) :: extended
    real(8) :: mass = 0
    integer, allocatable :: list(:)
  end type
contains
  integer function half(n)
    integer :: n
    half = n / 2
  end function

  subroutine share_section(v)
    real :: v(:)
    integer :: request
    call mpi_ibcast(v, size(v), MPI_REAL, 0, MPI_COMM_WORLD, request, ierr)
    call mpi_wait(request, MPI_STATUS_IGNORE, ierr)
  end subroutine

  subroutine share_object(object)
    class(base) :: object
    select type (object)
    type is (extended)
      call mpi_bcast(object%mass, 1, MPI_REAL8, 0, MPI_COMM_WORLD, ierr)
      call mpi_bcast(object%list, size(object%list), MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
    end select
  end subroutine
end module

! The type of the dummy argument means nothing, and neither does its extent.
subroutine share_any(buffer, n, datatype)
  use world
  integer :: buffer(1), n, datatype, request
  call mpi_ibcast(buffer, n, datatype, 0, MPI_COMM_WORLD, request, ierr)
  call mpi_wait(request, MPI_STATUS_IGNORE, ierr)
end

subroutine share_integers(indices, n)
  use world
  integer :: n, indices(n)
  call mpi_bcast(indices, n, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  call share_any(indices(2), n - 1, MPI_INTEGER)
end

subroutine sequences(n)
  use world
  integer :: n
  real :: a(4, 3), automatic(n), pair(2), best(2)
  real(8) :: work(10)
  real(8), allocatable :: pool(:)
  complex :: z(2)
  character(4) :: words(3)
  a = 0
  automatic = 0
  pair = 0
  work = 0
  z = 0
  words = ''
  pool = work
  call mpi_bcast(a(3, 1), 10, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(a(2, :), 3, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(automatic(2), n - 1, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(z, 4, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(a, 6, MPI_COMPLEX, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(work, 80, MPI_BYTE, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(words(2), 8, MPI_CHARACTER, 0, MPI_COMM_WORLD, ierr)
  call mpi_allreduce(pair, best, 1, MPI_2REAL, MPI_MAXLOC, MPI_COMM_WORLD, ierr)
  call mpi_allreduce(2.0 * n, best, 1, MPI_REAL, MPI_SUM, MPI_COMM_WORLD, ierr)
  call share_any(work, 10, MPI_REAL8)
  call share_any(pool, 10, MPI_REAL8)
  call share_any(a(1, :), 3, MPI_REAL)
  call share_integers(work(6), 10)
  call share_integers(pool(6), 10)
  call share_section(a(:, 2))
end

subroutine associations
  use world
  real(8) :: dt, limit, words(2)
  integer :: steps, nx, ny, nz, halves(4)
  real :: first(4), second(4), pointee(1)
  common /settings/ dt, limit, steps, nx
  common ny, nz
  equivalence (words, halves), (first(3), second(1))
  pointer (address, pointee)
  halves = 0
  first = 0
  second = 0
  address = loc(second)
  call mpi_bcast(dt, 2, MPI_REAL8, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(dt, 3, MPI_REAL8, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(steps, 2, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(ny, 2, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(words, 4, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(halves, 2, MPI_REAL8, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(first, 6, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  call mpi_bcast(pointee, 4, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
end

subroutine arguments(n)
  use kinds
  use world
  integer :: n, window, datatype, statuses(MPI_STATUS_SIZE, 2), requests(2), exposed(cells)
  integer(MPI_ADDRESS_KIND) :: places(2)
  integer(long) :: wide
  exposed = 0
  wide = 1
  requests = MPI_REQUEST_NULL
  call mpi_wait(requests(2), statuses(1, 2), ierr); call mpi_waitall(2, requests, statuses, ierr)
  if (n > 0) call mpi_bcast(exposed, max(half(n), shadowed), & ! a comment, with (
    ! and a line of its own
    & MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  call MPI_BCAST(exposed, int(wide), MPI_INTEGER, len(',)!''') - 4, MPI_COMM_WORLD, ierr)
  call mpi_get_address(exposed(2:), places(1), ierr)
  call mpi_type_create_hindexed(2, [1, 1], (/ 0_long, 8_long /), MPI_INTEGER, datatype, ierr)
  call mpi_type_free(datatype, ierr)
  call mpi_win_create(exposed, cells * 4_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, window, ierr)
  call mpi_win_fence(0, window, ierr)
  call mpi_accumulate(1, 1, MPI_INTEGER, 0, int(n - 3, kind=long), 1, MPI_INTEGER, MPI_SUM, window, ierr)
  call mpi_accumulate(n, 1, MPI_INTEGER, 0, wide + 1, 1, MPI_INTEGER, MPI_SUM, window, ierr)
  call mpi_win_fence(0, window, ierr)
  call mpi_win_free(window, ierr)
end

program right
  use world
  class(base), allocatable :: object
  real, allocatable, target :: field(:, :)
  real, pointer :: column(:)
  integer :: request, ranks
  call mpi_init(ierr)
  call mpi_comm_size(MPI_COMM_WORLD, ranks, ierr)
  call sequences(ranks + 2)
  call associations
  call arguments(ranks + 2)
  allocate (object, source=extended(1, 2d0, [3, 4]))
  call share_object(object)
  allocate (field(3, 2), source=0.0); call mpi_ibcast(field, 6, MPI_REAL, 0, MPI_COMM_WORLD, request, ierr)
  call mpi_wait(request, MPI_STATUS_IGNORE, ierr)
  column => field(:, 2)
  call mpi_ibcast(column, 3, MPI_REAL, 0, MPI_COMM_WORLD, request, ierr)
  call mpi_wait(request, MPI_STATUS_IGNORE, ierr)
  deallocate (object, field)
  call mpi_finalize(ierr)
end
