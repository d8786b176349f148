// Parallel HDF5, whose calls that change a file's structure are collective.
#include <hdf5.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
  hid_t file = H5Fcreate("squares.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
  hid_t whole = H5Screate_simple(1, (hsize_t[]){2}, NULL), own = H5Screate(H5S_SCALAR);
  if (!rank || argc == 1) {
    hid_t set = H5Dcreate2(file, "squares", H5T_NATIVE_INT, whole, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Sselect_hyperslab(whole, H5S_SELECT_SET, (hsize_t[]){rank}, NULL, (hsize_t[]){1}, NULL);
    H5Dwrite(set, H5T_NATIVE_INT, own, whole, H5P_DEFAULT, &(int){(rank + 2) * (rank + 2)});
    H5Dclose(set);
  }
  H5Sclose(own);
  H5Sclose(whole);
  H5Pclose(access);
  H5Fclose(file);
  return MPI_Finalize();
}
