// Variables in namespaces, classes, lambdas and the standard library's containers.
// flags: -O2
// check: -p=2 -- right => ok
// check: -p=2 -- base => mpi/variable-type says:particle.mass
// check: -p=2 -- array => mpi/variable-too-small says:counts
// check: -p=2 -- lambda => mpi/variable-type says:inner
// check: -p=2 -- static => mpi/variable-type says:instances
#include <array>
#include <complex>
#include <mpi.h>
#include <string>

namespace physics {
struct Empty {};
struct Body : Empty {
  float mass = 0;
};
struct Particle : Body {
  static long instances;
  virtual ~Particle() = default;
  std::complex<double> charge;
};
long Particle::instances;
} // namespace physics

static void share(void *buffer, int count, MPI_Datatype type) {
  MPI_Bcast(buffer, count, type, 0, MPI_COMM_WORLD); /* HERE */
}

static int largest(const int &value) {
  int result;
  MPI_Allreduce(&value, &result, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return result;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  std::string which = argv[1], text = "short";
  double later;
  largest(argc + 1);
  later = 0;
  share(&later, 1, MPI_DOUBLE);
  physics::Particle particle;
  std::array<int, 3> counts{};
  share(&text[0], text.size(), MPI_CHAR);
  share(&particle.charge, 1, MPI_CXX_DOUBLE_COMPLEX);
  share(&particle.mass, 1, which == "base" ? MPI_INT : MPI_FLOAT);
  share(counts.data(), which == "array" ? 4 : 3, MPI_INT);
  share(&physics::Particle::instances, 1, which == "static" ? MPI_DOUBLE : MPI_LONG);
  [&]() __attribute__((noinline)) {
    short inner[2] = {};
    share(inner, 1, which == "lambda" ? MPI_INT : MPI_SHORT);
  }();
  MPI_Finalize();
}
