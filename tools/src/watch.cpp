#include "watch.hpp"

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <thread>

#include "phalanx/content/input_files.hpp"
#include "phalanx/content/printable.hpp"

namespace phalanx::tools {
namespace {

/// Looking works on network shares and in containers' mounts, where the kernel tells of no changes.
std::optional<std::filesystem::path> look_again(content::InputFiles& inputs) {
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  return inputs.refresh();
}

std::filesystem::path wait_for_change(content::InputFiles& inputs) {
  // An editor saves in several steps. A file that is written without end must not hold the run up, though.
  constexpr int most_looks_to_settle = 10;
  std::optional<std::filesystem::path> changed;
  while (!changed) changed = look_again(inputs);
  for (int look = 0; look < most_looks_to_settle; ++look) {
    if (!look_again(inputs)) break;
  }
  return *changed;
}

}  // namespace

void watch(const std::vector<std::string>& paths, const std::function<Exit()>& run) {
  // Neither command writes a file, so there is nothing to finish, and a long battle need not be waited for.
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int /*signal*/) { std::_Exit(0); });
  const std::vector<std::filesystem::path> watched(paths.begin(), paths.end());
  content::InputFiles inputs;
  for (const std::filesystem::path& path : watched) inputs.add(path);
  while (true) {
    try {
      inputs = content::InputFiles::of(watched);
      run();
    } catch (const std::runtime_error& error) {
      std::cerr << "error: " << content::printable(error.what()) << '\n';
    }
    if (!std::cout.flush()) throw Failure(Exit::cannot_here, "the results could not be written to stdout");
    std::cerr << "Watching for changes. Ctrl-C stops.\n";
    const std::filesystem::path changed = wait_for_change(inputs);
    std::cerr << '\n' + content::printable(changed.lexically_normal().string()) + " has changed.\n";
  }
}

}  // namespace phalanx::tools
