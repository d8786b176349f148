! What the main program has allocated lives to its end, and is no leak. What a procedure's pointer loses is one.
! check: -p=2 -- alive => ok
! check: -p=2 -- stop => ok
! check: -p=2 -- procedure => warn:mem/leak at:procedure
! check: -p=2 -- main => warn:mem/leak at:main
program allocations
  use mpi
  implicit none
  type :: patch
    real, allocatable :: cells(:)
  end type
  character(16) :: mode
  character(:), allocatable :: title
  integer :: ierr, i
  real, allocatable :: field(:, :), given(:), late(:), assigned(:)
  real, pointer :: view(:)
  type(patch) :: fixed(3)
  type(patch), allocatable :: patches(:)
  class(*), allocatable :: anything
  call get_command_argument(1, mode)
  call MPI_Init(ierr)
  allocate (field(4, 4), patches(3), view(2))
  allocate (anything, source=1)
  title = trim(mode)
  assigned = [1.0, 2.0]
  call make(given)
  do i = 1, 3
    call make(fixed(i)%cells)
    allocate (patches(i)%cells(i))
  end do
  if (mode == 'procedure') call lose()
  if (mode == 'main') then
    deallocate (view)
    allocate (view(5)) ! HERE:main
    nullify (view)
  end if
  call MPI_Finalize(ierr)
  call make(late)
  if (mode == 'stop') stop
contains
  subroutine make(array)
    real, allocatable, intent(out) :: array(:)
    allocate (array(8), source=0.0)
  end subroutine

  subroutine lose()
    real, pointer :: work(:)
    allocate (work(8)) ! HERE:procedure
  end subroutine
end program
