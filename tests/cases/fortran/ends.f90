! The ways in which a Fortran program ends.
! flags: -fcheck=bounds -ffpe-trap=zero
! check: -p=2 -- finalized => ok
! check: -p=2 -- early => mpi/finalize-missing at:early says:converged
! check: -p=2 -- code => base/exitcode at:code says:STOP
! check: -p=2 -- error => base/error-stop at:error says:diverged
! check: -p=2 -- zero => base/error-stop at:zero
! check: -p=2 -- quiet => base/error-stop at:quiet
! check: -p=2 -- abort => base/abort at:abort
! check: -p=2 -- exit => base/exitcode at:exit says:5
! check: -p=2 -- bounds => base/runtime-error at:bounds says:'cells'
! check: -p=2 -- missing => base/runtime-error at:missing says:no-such-mesh
! check: -p=2 -- short => base/runtime-error at:short says:short.txt
! check: -p=2 -- twice => base/runtime-error at:twice says:already
! check: -p=2 -- nested => base/runtime-error at:nested says:hangs
! check: -p=2 -- null => mem/invalid-write at:null
! check: -p=2 -- trap => base/signal at:trap says:division
program ends
  use mpi
  implicit none
  character(16) :: mode
  integer :: ierr, rank, cells(3)
  integer, allocatable :: field(:)
  integer, pointer :: nowhere => null()
  call get_command_argument(1, mode)
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  if (rank == 1) then
    open (20, file='log.txt')
    write (20, *) 'still in the buffer when the rank exits'
    select case (mode)
    case ('early')
      stop 'converged' ! HERE:early
    case ('code')
      stop 3 ! HERE:code
    case ('error')
      error stop 'diverged' ! HERE:error
    case ('zero')
      error stop 0 ! HERE:zero
    case ('quiet')
      error stop 4, quiet=.true. ! HERE:quiet
    case ('abort')
      call abort ! HERE:abort
    case ('exit')
      call exit(5) ! HERE:exit
    case ('bounds')
      cells(rank + 3) = 0 ! HERE:bounds
    case ('missing')
      open (10, file='no-such-mesh', status='old') ! HERE:missing
    case ('short')
      open (10, file='short.txt')
      read (10, *) cells ! HERE:short
    case ('twice')
      allocate (field(2))
      allocate (field(3)) ! HERE:twice
    case ('nested')
      print *, noisy()
    case ('null')
      nowhere = 1 ! HERE:null
    case ('trap')
      print *, 1.0 / (rank - 1) ! HERE:trap
    end select
  end if
  call MPI_Finalize(ierr)
  stop 'done'
contains
  integer function noisy()
    print *, 'within a print' ! HERE:nested
    noisy = 1
  end function
end program
