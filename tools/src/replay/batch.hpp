#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "phalanx/sim/document.hpp"
#include "report_table.hpp"

namespace phalanx::tools {

/// What a check made of one recording.
struct Finding {
  /// "ok", a fault's name, and the like.
  std::string status;
  std::string text;
  Exit exit = Exit::fine;
  Json json = Json::object();
  /// This is set if `text` says why the check could not be made or passed, and so belongs on stderr.
  bool is_error = false;
};

struct ReplayBatchOptions {
  std::vector<std::string> paths;
  int threads = 1;
  bool json = false;
  std::optional<std::string> junit;

  void add_to(CLI::App& command);
};

/// Checks each file that is named, and each recording in or below a folder, and prints what it found.
/// `check` is called from many threads.
Exit check_recordings(const ReplayBatchOptions& options,
                      const std::function<Finding(const std::string&)>& check);

/// Plays a recording's commands under its rules with a patch on them, beside what was recorded.
Finding rerun_recording(const std::string& file, const sim::Node& patch, const sim::Registry& registry);

}  // namespace phalanx::tools
