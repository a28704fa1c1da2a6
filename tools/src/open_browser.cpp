#include "open_browser.hpp"

#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iostream>

namespace phalanx::tools {

// The browser gets a session of its own and no blocked signals, so that it outlives a Ctrl-C here.
void open_browser(std::string url) {
  std::string opener = "xdg-open";
  const std::array<char*, 3> arguments{opener.data(), url.data(), nullptr};
  sigset_t none{};
  sigemptyset(&none);
  posix_spawnattr_t attributes{};
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  if (posix_spawnp(nullptr, opener.c_str(), nullptr, &attributes, arguments.data(), environ) != 0)
    std::cerr << "There is no xdg-open to start a browser with. Open the address yourself.\n";
  posix_spawnattr_destroy(&attributes);
}

}  // namespace phalanx::tools
