! Under MPI_THREAD_FUNNELED, only the master may reduce what the team has summed.
! flags: -fopenmp
! check: -p=2 -- master => ok outputs:0=1
! check: -p=2 -- single => mpi/thread-level at:allreduce
program hybrid
  use mpi
  implicit none
  integer :: provided, ierror, i, own, total
  character(8) :: mode
  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, ierror)
  call get_command_argument(1, mode)
  own = 0
  !$omp parallel private(ierror)
  !$omp do reduction(+:own)
  do i = 1, 10
    own = own + i
  end do
  if (mode == 'master') then
    !$omp master
    call MPI_Allreduce(own, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
    !$omp end master
  else
    !$omp single
    call MPI_Allreduce(own, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror) ! HERE:allreduce
    !$omp end single
  end if
  !$omp end parallel
  if (total /= 110) error stop
  print *, total
  call MPI_Finalize(ierror)
end program
