#include "admin/packs.hpp"

#include <algorithm>
#include <set>

#include "phalanx/content/map_file.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/content/survey.hpp"
#include "phalanx/server/spec.hpp"

namespace phalanx::server {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_pack_path_bytes = 200;
constexpr std::ptrdiff_t max_pack_path_depth = 8;

PackProblems problems_of(const sim::Diagnostics& found, const fs::path& root) {
  PackProblems problems{found.errors()};
  const std::string prefix = content::printable(root.string() + "/");
  for (const sim::Diagnostic& diagnostic : found.all()) {
    std::string& line = problems.lines.emplace_back(sim::to_string(diagnostic));
    if (root.empty()) continue;
    for (auto at = line.find(prefix); at != std::string::npos; at = line.find(prefix, at))
      line.erase(at, prefix.size());
  }
  return problems;
}

/// The scenarios directly in the folder that a request can name.
std::vector<std::string> scenario_names(const content::Survey& survey, const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& file : survey.scenarios) {
    const std::string stem = file.stem().string();
    if (file == folder / (stem + ".toml") && is_valid_match_id(stem)) names.push_back(stem);
  }
  return names;
}

}  // namespace

std::optional<std::string> fault_of_pack_path(const std::string& path, const PackFiles& files) {
  if (path.size() > max_pack_path_bytes || std::ranges::count(path, '/') >= max_pack_path_depth) {
    return "may have " + std::to_string(max_pack_path_bytes) + " bytes and " +
           std::to_string(max_pack_path_depth) + " parts";
  }
  const std::string framed = "/" + path;
  if (framed.find("//") != std::string::npos || framed.find("/.") != std::string::npos ||
      path.find('\\') != std::string::npos || content::printable(path) != path) {
    return "must be a relative path, split by '/', with no control character and no part that begins with "
           "'.'";
  }
  if (!path.ends_with(".toml") && !path.ends_with(".csv") && !path.ends_with(".tsv") &&
      !content::is_map_file(path)) {
    return "must end in .toml, .csv or .tsv, or be a file of a map, such as .tmx, .tmj, .tsx, .tsj or .map";
  }
  const auto below = files.lower_bound(path + "/");
  if (below != files.end() && below->first.starts_with(path + "/")) return "is both a file and a folder";
  return std::nullopt;
}

std::optional<Packs::Location> Packs::locate_operators_pack(const std::string& pack) const {
  for (const fs::path& folder : options_->pack_folders) {
    std::error_code absent;
    if (fs::is_directory(folder / pack, absent)) return Location{folder / pack};
  }
  return std::nullopt;
}

std::optional<Packs::Location> Packs::locate_pack(const std::string& pack) const {
  if (!is_valid_match_id(pack)) return std::nullopt;
  if (const std::optional<fs::path> root = uploads_.locate(pack)) return Location{*root, *root};
  return locate_operators_pack(pack);
}

std::optional<Packs::Location> Packs::locate_scenario(const std::string& name) const {
  for (const fs::path& file : options_->scenario_files) {
    if (file.stem().string() == name) return Location{file};
  }
  const std::size_t slash = name.find('/');
  if (slash == std::string::npos || !is_valid_match_id(name.substr(slash + 1))) return std::nullopt;
  std::optional<Location> location = locate_pack(name.substr(0, slash));
  if (location) location->path /= name.substr(slash + 1) + ".toml";
  return location;
}

Packs::Loaded Packs::load(const std::string& name) {
  const std::scoped_lock lock(cache_mutex_);
  while (const std::optional<Location> location = locate_scenario(name)) {
    if (!location->root.empty()) Uploads::note_use(location->root);
    if (const auto known = cache_.find(name); known != cache_.end() && known->second.location == *location) {
      return {known->second.scenario};
    }
    sim::Diagnostics found;
    std::optional<content::Scenario> scenario;
    if (fs::exists(location->path))
      scenario = content::load_scenario(location->path, *registry_, found, {}, location->root);
    // An upload may have taken files away while they were read.
    if (locate_scenario(name) != location) continue;
    if (!scenario) return {nullptr, problems_of(found, location->root)};
    return {(cache_[name] = {*location, std::make_shared<const content::Scenario>(*std::move(scenario))})
                .scenario};
  }
  return {};
}

std::optional<PackView> Packs::find(const std::string& pack) const {
  while (const std::optional<Location> location = locate_pack(pack)) {
    sim::Diagnostics unheard;
    const content::Survey survey = content::survey({&location->path, 1}, unheard, location->root);
    if (locate_pack(pack) == location)
      return PackView{pack, !location->root.empty(), scenario_names(survey, location->path)};
  }
  return std::nullopt;
}

std::vector<PackView> Packs::list() const {
  std::vector<fs::path> folders = options_->pack_folders;
  folders.push_back(options_->uploads);
  std::set<std::string> names;
  for (const fs::path& folder : folders) {
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder, absent))
      names.insert(entry.path().filename().string());
  }
  std::vector<PackView> packs;
  for (const std::string& name : names) {
    if (std::optional<PackView> pack = find(name)) packs.push_back(*std::move(pack));
  }
  return packs;
}

PackProblems Packs::check(const fs::path& root) const {
  sim::Diagnostics found;
  const content::Survey survey = content::survey({&root, 1}, found, root);
  content::check(survey, *registry_, found);
  if (scenario_names(survey, root).empty()) {
    found.error({}, "the pack needs a scenario at its top, in a .toml file whose stem could be a match's id");
  }
  return problems_of(found, root);
}

void Packs::forget_scenarios_of(const std::string& pack) {
  const std::scoped_lock lock(cache_mutex_);
  std::erase_if(cache_, [&](const auto& entry) { return entry.first.starts_with(pack + "/"); });
}

sim::Result<Packs::Uploaded> Packs::upload(const std::string& pack, const PackFiles& files) {
  sim::ensure(is_valid_match_id(pack), "a pack's name has been checked");
  PackProblems problems;
  const auto stored = uploads_.store(pack, files, [&](const fs::path& root) {
    problems = check(root);
    return problems.errors == 0;
  });
  if (!stored) return stored.error();
  if (stored->over_cap.empty() && problems.errors == 0) forget_scenarios_of(pack);
  return Uploaded{std::move(problems), stored->over_cap};
}

sim::Result<bool> Packs::remove(const std::string& pack) {
  sim::ensure(is_valid_match_id(pack), "a pack's name has been checked");
  sim::Result<bool> removed = uploads_.remove(pack);
  if (removed && *removed) forget_scenarios_of(pack);
  return removed;
}

sim::Result<> Packs::remove_leftovers() const {
  const auto swept = uploads_.sweep({}, [](const std::string& /*pack*/) { return false; });
  return swept ? sim::Result<>() : swept.error();
}

sim::Result<std::vector<std::string>> Packs::sweep(fs::file_time_type now) {
  std::set<std::string> in_use;
  {
    const std::scoped_lock lock(cache_mutex_);
    // Retention or another process may have removed a version.
    std::erase_if(cache_, [](const auto& entry) {
      const fs::path& root = entry.second.location.root;
      std::error_code absent;
      return !root.empty() && !fs::exists(root, absent);
    });
    for (const auto& [name, cached] : cache_) {
      // Each match in memory shares its scenario's rules. The stamp tells other processes so.
      if (cached.location.root.empty() || cached.scenario->rules.use_count() == 1) continue;
      in_use.insert(name.substr(0, name.find('/')));
      Uploads::note_use(cached.location.root);
    }
  }
  // Removing a pack that hides one of the operator's would change the rules of new matches in silence.
  return uploads_.sweep(
      now, [&](const std::string& pack) { return !in_use.contains(pack) && !locate_operators_pack(pack); });
}

}  // namespace phalanx::server
