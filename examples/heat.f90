! Heat spreads along an insulated rod, of which each rank has a piece. The total must stay the same.
! Whether it does depends on how far one rank gets ahead of another. To see why:
!
!   aislinn-fc -g heat.f90 -o heat
!   aislinn -p 3 heat
module rod
  use mpi_f08
  implicit none
  integer, parameter :: cells = 2, edge_tag = 0
  integer :: rank, ranks
contains
  ! Sends the outermost cells to the neighbours, and takes theirs as they come.
  subroutine exchange(heat)
    real(8), intent(inout), asynchronous :: heat(0:cells + 1)
    type(MPI_Request) :: sends(2)
    type(MPI_Status) :: status
    real(8) :: edge
    integer :: left, right, i
    left = merge(rank - 1, MPI_PROC_NULL, rank > 0)
    right = merge(rank + 1, MPI_PROC_NULL, rank < ranks - 1)
    heat(0) = heat(1)
    heat(cells + 1) = heat(cells)
    call MPI_Isend(heat(1), 1, MPI_REAL8, left, edge_tag, MPI_COMM_WORLD, sends(1))
    call MPI_Isend(heat(cells), 1, MPI_REAL8, right, edge_tag, MPI_COMM_WORLD, sends(2))
    do i = 1, count([left, right] /= MPI_PROC_NULL)
      call MPI_Recv(edge, 1, MPI_REAL8, MPI_ANY_SOURCE, edge_tag, MPI_COMM_WORLD, status)
      heat(merge(0, cells + 1, status%MPI_SOURCE == left)) = edge
    end do
    call MPI_Waitall(2, sends, MPI_STATUSES_IGNORE)
  end subroutine
end module

program heat_rod
  use rod
  implicit none
  real(8) :: heat(0:cells + 1), before, after
  integer :: step
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  heat = 16 * rank**2
  call MPI_Allreduce(sum(heat(1:cells)), before, 1, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD)
  do step = 1, 2
    call exchange(heat)
    heat(1:cells) = (heat(:cells - 1) + 2 * heat(1:cells) + heat(2:)) / 4
  end do
  call MPI_Allreduce(sum(heat(1:cells)), after, 1, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD)
  if (rank == 0 .and. abs(after - before) > 1d-9) error stop 'heat is not conserved'
  call MPI_Finalize()
end program
