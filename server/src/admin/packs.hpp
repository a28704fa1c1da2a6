#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "phalanx/content/scenario.hpp"
#include "phalanx/server/admin_options.hpp"

namespace phalanx::server {

struct PackView {
  std::string name;
  bool is_uploaded = false;
  std::vector<std::string> scenarios;
};

/// Each file's text, by its path within the pack.
using PackFiles = std::map<std::string, std::string>;

/// What is wrong with a pack, with each file named by its path within it.
struct PackProblems {
  std::size_t errors = 0;
  /// The lines are as `phalanx check` prints them.
  std::vector<std::string> lines;
};

/// Why a text cannot be the path of one of these files, if it cannot.
std::optional<std::string> fault_of_pack_path(const std::string& path, const PackFiles& files);

/// The scenarios that a backend can name. Any thread may call it, and two processes may share the uploads.
class Packs {
 public:
  /// With a null scenario and no problems, there is none of that name.
  struct Loaded {
    std::shared_ptr<const content::Scenario> scenario;
    PackProblems problems;
  };

  Packs(const AdminOptions& options, const sim::Registry& registry)
      : options_(&options), registry_(&registry) {}

  /// "pack/scenario", or the stem of one of `scenario_files`. It is read once, until its pack is replaced.
  Loaded load(const std::string& name);
  [[nodiscard]] std::vector<PackView> list() const;
  [[nodiscard]] std::optional<PackView> find(const std::string& pack) const;
  /// Checks the files, whose paths have no fault, and if they have no errors makes them the pack of that
  /// name. The error is the disk's.
  sim::Result<PackProblems> upload(const std::string& pack, const PackFiles& files);

 private:
  struct Location {
    std::filesystem::path path;
    /// An uploaded pack's own folder, which is new with each upload. Empty for the operator's files.
    std::filesystem::path root;

    friend bool operator==(const Location&, const Location&) = default;
  };
  struct Cached {
    Location location;
    std::shared_ptr<const content::Scenario> scenario;
  };

  [[nodiscard]] std::optional<Location> locate_pack(const std::string& pack) const;
  [[nodiscard]] std::optional<Location> locate_scenario(const std::string& name) const;
  [[nodiscard]] PackProblems check(const std::filesystem::path& root) const;
  [[nodiscard]] sim::Result<PackProblems> install(const std::string& pack, const PackFiles& files) const;

  const AdminOptions* options_;
  const sim::Registry* registry_;
  std::mutex cache_mutex_;
  std::map<std::string, Cached> cache_;
};

}  // namespace phalanx::server
