/* reload LIBRARY loads and unloads it twice, as an editor does with its plugins. */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char** argv) {
  for (int round = 0; round < 2; ++round) {
    void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (library == NULL || dlsym(library, "phx_open") == NULL || dlclose(library) != 0) return 1;
  }
  return 0;
}
