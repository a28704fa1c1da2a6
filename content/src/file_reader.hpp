#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>

#include "phalanx/content/input_files.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/result.hpp"

namespace phalanx::content {

/// Opens the files of one scenario or pack, and keeps them within its folder and its limits.
class FileReader {
 public:
  /// `root` is the canonical folder that no file may lie outside, or empty if there is none.
  /// `inputs`, if given, gets every file that is looked for.
  explicit FileReader(std::filesystem::path root = {}, InputFiles* inputs = nullptr)
      : root_(std::move(root)), inputs_(inputs) {}

  /// Adds a file or a folder to the inputs, before it is read.
  void note(const std::filesystem::path& path) {
    if (inputs_ != nullptr) inputs_->add(path);
  }

  /// The path of what a file in `folder` names. An error is a complaint about the key that holds the name.
  [[nodiscard]] sim::Result<std::filesystem::path> resolve(const std::filesystem::path& folder,
                                                           std::string name) const;
  /// A file's canonical path. `diagnostics` only guesses at the name of one that is missing.
  sim::Result<std::filesystem::path> locate(const std::filesystem::path& file,
                                            const sim::Diagnostics& diagnostics);
  /// The bytes of a file that has been located.
  sim::Result<std::string> read(const std::filesystem::path& file);
  /// Whether the limits on all the files together have been passed.
  [[nodiscard]] bool is_exhausted() const { return exhausted_; }

 private:
  [[nodiscard]] bool is_within_root(const std::filesystem::path& path) const;
  [[nodiscard]] bool leaves_root(const std::filesystem::path& folder,
                                 const std::filesystem::path& name) const;
  std::string nearest_neighbour(const std::filesystem::path& file, const sim::Diagnostics& diagnostics);

  std::filesystem::path root_;
  InputFiles* inputs_;
  std::size_t files_read_ = 0;
  std::uintmax_t bytes_read_ = 0;
  std::size_t neighbours_seen_ = 0;
  bool exhausted_ = false;
};

}  // namespace phalanx::content
