! Each kind of input and output. All ranks read what rank 0 has written, and then write files of their own.
! stdin: 12 0.5
! stdin: &run steps=7, title='dam break' /
! check: -p=3 => ok outputs:0=1
program io
  use, intrinsic :: iso_fortran_env, only: input_unit, iostat_end
  use mpi
  implicit none
  character(32) :: name, title
  integer :: ierr, rank, unit, steps, cells, status, size, i
  real(8) :: ratio, large(40000), back(40000)
  logical :: exists
  namelist /run/ steps, title
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  read (*, *, iostat=status) cells, ratio
  if (rank == 0) then
    if (status /= 0 .or. cells /= 12 .or. ratio /= 0.5) error stop 'list-directed input'
    read (input_unit, nml=run)
    open (newunit=unit, file='run.nml', status='replace', delim='quote')
    write (unit, nml=run)
    close (unit)
  else if (status /= iostat_end) then
    error stop 'only rank 0 has input'
  end if
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  steps = 0
  open (newunit=unit, file='run.nml')
  read (unit, nml=run)
  close (unit)
  if (steps /= 7 .or. title /= 'dam break') error stop 'namelist'

  write (name, '(a, i0)') 'part.', rank
  open (10, file=name, status='new')
  write (10, '(i4, f6.2)') (i, i / 4.0, i = 1, 3)
  backspace (10)
  read (10, '(i4, f6.2)') cells, ratio
  if (cells /= 3 .or. ratio /= 0.75) error stop 'formatted'
  close (10)
  open (10, file=name, position='append')
  write (10, '(a)', advance='no') 'end'
  close (10)
  inquire (file=name, size=size)
  if (size /= 3 * 11 + 4) error stop 'append'

  large = [(i + rank, i = 1, 40000)]
  open (10, file=name, form='unformatted', status='old')
  write (10) rank
  write (10) large
  rewind (10)
  read (10) cells
  read (10) back
  if (cells /= rank .or. any(back /= large)) error stop 'unformatted'
  rewind (10)
  read (10)
  endfile (10)
  close (10)

  open (10, file=name, access='stream')
  inquire (10, size=size)
  read (10, pos=5) cells
  if (size /= 12 .or. cells /= rank) error stop 'stream'
  close (10, status='delete')
  inquire (file=name, exist=exists)
  if (exists) error stop 'delete'

  open (10, status='scratch', access='direct', recl=8)
  write (10, rec=9) large(9)
  write (10, rec=2) large(2)
  flush (10)
  read (10, rec=9) ratio
  if (ratio /= 9 + rank) error stop 'direct'
  print *, title
  call MPI_Finalize(ierr)
end program
