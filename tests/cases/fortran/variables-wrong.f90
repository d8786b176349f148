! Each kind of Fortran variable, with a buffer that doesn't suit it. test_fortran_variables.py reads the `finds`.
! flags: -fallow-argument-mismatch -w
! check: -p=1 -- locals => mpi/variable-type at:locals says:a(0:9,3)
! check: -p=1 -- allocatable => mpi/variable-too-small at:allocatable says:field(0:3,2)
! check: -p=1 -- automatic => mpi/variable-too-small at:automatic says:work(-1:3)
! check: -p=1 -- component => mpi/variable-too-small at:component says:cells(2)%u(3)
module grid
  implicit none
  include 'mpif.h'
  integer :: ierr
  real(8) :: edge(-1:2) = 1, after(4) = 2
  real(8), allocatable :: field(:, :)
  type cell
    integer :: id = 0
    real, allocatable :: u(:)
  end type
  type particle
    real(8) :: x(3) = 0, mass = 0
  end type
  type(cell), allocatable :: cells(:)
contains
  subroutine assumed_shape(v)
    real(8) :: v(:)
    call mpi_bcast(v, 2, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! finds: type | real(8)
  end subroutine

  subroutine module_variables
    call mpi_bcast(edge, 5, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, ierr) ! finds: size | 'real(8) :: edge(-1:2)' has only 32
    call mpi_bcast(field(1, 2), 2, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! finds: type | real(8), allocatable :: field(0:3,2)
    call mpi_bcast(cells(2)%u, 3, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr) ! finds: type | real(4), allocatable :: cells(2)%u(3)
    call assumed_shape(field(:, 1))
  end subroutine
end module

subroutine locals
  use grid
  real(8) :: a(0:9, 3)
  integer(8), save :: saved(2) = 0
  character(5) :: word
  logical :: flags(3)
  complex(8) :: z(2)
  type(particle) :: p(2)
  a = 0
  word = ''
  flags = .true.
  z = 0
  call mpi_bcast(a, 30, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! HERE:locals ! finds: type | 'real(8) :: a(0:9,3)', which needs MPI_DOUBLE_PRECISION
  call mpi_bcast(a(5, 3), 6, MPI_REAL8, 0, MPI_COMM_WORLD, ierr) ! finds: size | has only 40 from its byte 200 on
  call mpi_bcast(saved, 2, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr) ! finds: type | integer(8) :: saved(2)
  call mpi_bcast(word, 6, MPI_CHARACTER, 0, MPI_COMM_WORLD, ierr) ! finds: size | character(5) :: word
  call mpi_bcast(flags, 4, MPI_LOGICAL, 0, MPI_COMM_WORLD, ierr) ! finds: size | logical(4) :: flags(3)
  call mpi_bcast(z, 2, MPI_COMPLEX, 0, MPI_COMM_WORLD, ierr) ! finds: type | complex(8) :: z(2)
  call mpi_bcast(p(2)%mass, 1, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! finds: type | %mass of 'type(particle) :: p(2)' is real(8)
end

subroutine values(n)
  use grid
  integer :: n, total(2)
  real(8) :: rows(2, 2)
  rows = n
  call mpi_allreduce(1d0, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierr) ! finds: type | '1d0' is real(8)
  call mpi_allreduce(1, total, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierr) ! finds: size | the argument '1' has only 4
  call mpi_allreduce(real(sum(rows)), rows, 1, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, ierr) ! finds: type | is real(4)
  call mpi_allreduce(maxval(rows), total, 2, MPI_REAL8, MPI_MAX, MPI_COMM_WORLD, ierr) ! finds: size | has only 8
  call mpi_bcast(rows(1, :), 2, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! finds: type | 'rows(1,:)' is real(8)
end

subroutine explicit_shape(v, n)
  use grid
  integer :: n
  real :: v(n)
  call mpi_bcast(v, n, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! finds: size | real(4) :: short(3)
end

subroutine assumed_size(v)
  use grid
  real :: v(2, *)
  call mpi_bcast(v, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr) ! finds: type | real(4) :: short(3)
end

subroutine automatic(n, count, datatype)
  use grid
  integer :: n, count, datatype
  real :: work(-1:n)
  work = 0
  call mpi_bcast(work, count, datatype, 0, MPI_COMM_WORLD, ierr) ! HERE:automatic ! finds: type | work
end

subroutine associated
  use grid
  real :: x(2), y(2), first(4), second(4)
  integer :: k
  common /state/ x, y, k
  equivalence (first(3), second(1))
  x = 0
  y = 0
  k = 0
  first = 0
  second = 0
  call mpi_bcast(x, 2, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr) ! finds: type | real(4) :: x(2)
  call mpi_bcast(y, 3, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! finds: size | 'real(4) :: y(2)' has only 8
  call mpi_bcast(x, 3, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! finds: size | 'real(4) :: x(2)' has only 8
  call mpi_bcast(x, 6, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! finds: size | the common block 'state' has only 20
  call mpi_bcast(first, 7, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! finds: size | first(4)
end

program wrong
  use grid
  character(16) :: mode
  real :: short(3)
  integer, pointer :: list(:)
  call get_command_argument(1, mode)
  call mpi_init(ierr)
  allocate (field(0:3, 2), cells(2), list(4))
  allocate (cells(2)%u(3))
  field = 0
  cells(2)%u = 0
  list = 0
  short = 0
  select case (mode)
  case ('locals')
    call locals
  case ('allocatable')
    call mpi_bcast(field(0, 2), 5, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, ierr) ! HERE:allocatable
  case ('automatic')
    call automatic(3, 6, MPI_REAL)
  case ('component')
    call mpi_bcast(cells(2)%u, 13, MPI_BYTE, 0, MPI_COMM_WORLD, ierr) ! HERE:component
  case default
    call locals
    call module_variables
    call values(command_argument_count())
    call explicit_shape(short, 4)
    call assumed_size(short)
    call automatic(3 + command_argument_count(), 1, MPI_INTEGER)
    call associated
    call mpi_bcast(list, 4, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! finds: type | list
  end select
  call mpi_finalize(ierr)
end
