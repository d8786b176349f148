// File streams, unsynchronised output, static objects and uncaught exceptions.
// stdin: 20 22
// check: -p=3 -- fine => ok outputs:0=2
// check: -p=3 -- throw => base/abort says:rank_2_came_first
// flags: -O2 -std=c++17 -no-pie
#include <mpi.h>

#include <cassert>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <thread>

static struct Farewell {
  std::string text = "a text that is too long to lie within the string itself";
  ~Farewell() { std::cout << text << std::endl; }
} farewell;

int main(int argc, char **argv) {
  std::ios::sync_with_stdio(false);
  int rank, first, second;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  auto start = std::chrono::steady_clock::now();
  std::this_thread::sleep_for(std::chrono::hours(1 + std::random_device()() % 2));
  assert(std::chrono::steady_clock::now() - start >= std::chrono::hours(1));
  if (rank == 0) {
    std::cin >> first >> second;
    std::filesystem::create_directories("out/deep");
    std::ofstream("out/deep/sum") << first + second;
    MPI_Recv(&first, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(&second, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (first == 2 && argv[1] == std::string("throw")) throw std::runtime_error("rank_2_came_first"); /* HERE */
    farewell.text += std::to_string(first);
  } else {
    assert(!(std::cin >> first));
    MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  std::ifstream("out/deep/sum") >> first;
  assert(first == 42 && std::filesystem::file_size("out/deep/sum") == 2);
  MPI_Finalize();
}
