#include "mpi/calls/teams.h"

#include <link.h>
#include <string.h>

#include "mpi/calls/entry.h"

enum { OMP_PAUSE_SOFT = 1 };

// LLVM's library has the second, and keeps its threads through a pause.
int omp_pause_resource_all(int kind) __attribute__((weak, visibility("default")));
void __kmpc_fork_call(void) __attribute__((weak, visibility("default"))); // NOLINT(bugprone-reserved-identifier)

static bool is_ours(const struct dl_phdr_info *object) {
  for (const Elf64_Phdr *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++)
    if ((uintptr_t)is_ours - object->dlpi_addr - part->p_vaddr < part->p_memsz) return true;
  return strstr(object->dlpi_name, "libaislinn-");
}

// As it has with threadprivate.
static int has_users_thread_storage(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  const char *name = object->dlpi_name;
  bool is_systems = !strncmp(name, "/lib", strlen("/lib")) || !strncmp(name, "/usr/lib", strlen("/usr/lib"));
  return object->dlpi_tls_modid && !is_systems && !strstr(name, "/libgomp") && !is_ours(object);
}

SIDE_PATH void teams_dismiss(void) {
  if (!current || !current->thread.has_entered || !omp_pause_resource_all || __kmpc_fork_call) return;
  if (guest_thread().company != COMPANY_SPARE || dl_iterate_phdr(has_users_thread_storage, NULL)) return;
  omp_pause_resource_all(OMP_PAUSE_SOFT);
  current->has_site = false; // its threads load a library as they end
}
