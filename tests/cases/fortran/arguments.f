! Mistakes in the arguments of a call that mpif.h lets through, in fixed form.
! flags: -fallow-argument-mismatch -w
! check: -p=1 -- none => ok
! check: -p=1 -- stale => fortran/argument-count at:stale says:ierror
! check: -p=1 -- stack => fortran/argument-count at:stack says:ierror
! check: -p=1 -- two => fortran/argument-count at:two says:takes
! check: -p=1 -- more => fortran/argument-count at:more says:takes
! check: -p=1 -- order => fortran/argument-order at:order says:datatype
! check: -p=1 -- root => fortran/argument-order at:root says:root
! check: -p=1 -- statuses => mpi/variable-too-small at:statuses says:status(8)
! check: -p=1 -- kinds => fortran/argument-kind at:kinds says:MPI_ADDRESS_KIND
      program args
      implicit none
      include 'mpif.h'
      character*16 mode
      integer ierr, n, kept, status(MPI_STATUS_SIZE), reqs(2)
      call get_command_argument(1, mode)
      call mpi_init(ierr)
      n = 0
      reqs = MPI_REQUEST_NULL
      if (mode .eq. 'stale') then
        call leave(n, kept)
        call mpi_barrier(MPI_COMM_WORLD) ! HERE:stale
        print *, 'kept is', kept
      else if (mode .eq. 'stack') then
        call mpi_send(n, 1, MPI_INTEGER, MPI_PROC_NULL, 0,
C       A comment, between two lines
     &                MPI_COMM_WORLD) ! HERE:stack
      else if (mode .eq. 'two') then
        call mpi_send(n, 1, MPI_INTEGER, 0, 0) ! HERE:two
      else if (mode .eq. 'more') then
        call mpi_barrier(MPI_COMM_WORLD, n, ierr) ! HERE:more
      else if (mode .eq. 'order') then
        call mpi_bcast(n, 1, MPI_COMM_WORLD, 0, MPI_INTEGER, ierr) ! HERE:order
      else if (mode .eq. 'root') then
        call mpi_bcast(n, 1, MPI_INTEGER, MPI_COMM_WORLD, 0, ierr) ! HERE:root
      else if (mode .eq. 'statuses') then
        call mpi_waitall(2, reqs, status, ierr) ! HERE:statuses
      else if (mode .ne. 'none') then
        call kinds(1)
      end if
   10 c a l l mpi_bcast(n, 1, MPI_INTEGER, 0, MPI_COMM_WORLD,           , 000420
     1                  ierr)
      call mpi_finalize(ierr)
      end

C     It leaves a valid address in the register of a second argument.
      subroutine leave(n, kept)
      kept = n + 7
      end

      subroutine kinds(n)
      include 'mpif.h'
      integer*8 wide, rank
      integer place, places(2), type, short(5), one
      common /room/ one, spare(16)
      dimension a(4)
      a = 0
      wide = 1
      places = 0
      call mpi_get_address(a, place, ierr) ! HERE:kinds ! finds: kind | for address, but 'place' is integer(4)
      call mpi_comm_rank(MPI_COMM_WORLD, rank, ierr) ! finds: kind | an integer(4) for rank, but 'rank' is integer(8)
      call mpi_bcast(a, wide, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! finds: kind | 'wide' is integer(8)
      call mpi_bcast(a, 1, MPI_REAL, 0.0, MPI_COMM_WORLD, ierr) ! finds: kind | '0.0' is real(4)
      call mpi_type_create_hvector(0, 1, 8, MPI_REAL, type, ierr) ! finds: kind | for stride, but '8' is integer(4)
      call mpi_type_free(type, ierr)
      call mpi_type_create_hvector(0, 1, 4 * n, MPI_REAL, type, ierr) ! finds: kind | '4*n' is integer(4)
      call mpi_type_free(type, ierr)
      call mpi_type_create_hindexed(0, n, places, MPI_REAL, type, ierr) ! finds: kind | 'places' is integer(4)
      call mpi_type_free(type, ierr)
      call mpi_type_size_x(MPI_REAL, place, ierr) ! finds: kind | MPI_COUNT_KIND
      call mpi_probe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, one, ierr) ! finds: kind | MPI_STATUS_SIZE integers for status
      call mpi_get_count(short, MPI_BYTE, place, ierr) ! finds: size | integer(4) :: short(5)
      end
