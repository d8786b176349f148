// The standard library's containers lead to their blocks as any struct does.
// check: -p=2 -- right => ok
// check: -p=1 -- vector => mpi/variable-type says:values[0]
// check: -p=1 -- nested => mpi/variable-type says:halos[1][0]
// check: -p=1 -- unique => mpi/variable-type says:owned[0]
#include <map>
#include <memory>
#include <mpi.h>
#include <string>
#include <vector>

struct Domain {
  std::vector<std::vector<float>> halos{2, std::vector<float>(3)};
  std::map<long, std::vector<double>> fields;
};

Domain *domain;

static void share(void *buffer, int count, MPI_Datatype type) {
  MPI_Bcast(buffer, count, type, 0, MPI_COMM_WORLD); /* HERE */
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  std::string which = argv[1];
  std::vector<double> values(argc + 4);
  std::unique_ptr<long[]> owned(new long[2]());
  domain = new Domain;
  domain->fields[1].resize(4);
  share(values.data(), 4, which == "vector" ? MPI_FLOAT : MPI_DOUBLE);
  share(domain->halos[1].data(), 3, which == "nested" ? MPI_INT : MPI_FLOAT);
  share(owned.get(), 2, which == "unique" ? MPI_INT : MPI_LONG);
  share(domain->fields[1].data(), 4, MPI_DOUBLE);
  delete domain;
  MPI_Finalize();
}
