// An uploaded pack is a link, uploads/NAME, to a folder in uploads/.versions. A folder never changes once it
// is linked, so renaming a new link over the old one replaces a whole pack at once.

#include "admin/packs.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "disk/files.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/content/survey.hpp"
#include "phalanx/server/spec.hpp"

namespace phalanx::server {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view versions_folder = ".versions";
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

sim::Result<> write_pack_files(const fs::path& root, const PackFiles& files) {
  std::set<fs::path> folders{root.parent_path()};
  for (const auto& [path, text] : files) {
    const fs::path file = root / path;
    fs::create_directories(file.parent_path());
    if (const auto written = write_atomically(file, text, true); !written) return written.error();
    for (fs::path folder = file.parent_path(); folders.insert(folder).second;) folder = folder.parent_path();
  }
  for (const fs::path& folder : folders) {
    if (const auto synced = sync_folder(folder); !synced) return synced.error();
  }
  return {};
}

/// Removes the versions that were replaced or refused, or that a crash left half written.
void remove_unlinked_versions(const fs::path& uploads) {
  std::set<fs::path> linked;
  for (const fs::directory_entry& entry : fs::directory_iterator(uploads)) {
    if (entry.is_symlink()) linked.insert(fs::read_symlink(entry.path()).filename());
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(uploads / versions_folder)) {
    std::error_code tried_again_next_time;
    if (!linked.contains(entry.path().filename())) fs::remove_all(entry.path(), tried_again_next_time);
  }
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
  if (!path.ends_with(".toml") && !path.ends_with(".csv") && !path.ends_with(".tsv")) {
    return "must end in .toml, .csv or .tsv";
  }
  const auto below = files.lower_bound(path + "/");
  if (below != files.end() && below->first.starts_with(path + "/")) return "is both a file and a folder";
  return std::nullopt;
}

std::optional<Packs::Location> Packs::locate_pack(const std::string& pack) const {
  if (!is_valid_match_id(pack)) return std::nullopt;
  std::error_code error;
  if (!options_->uploads.empty()) {
    // The link is read and not followed, since its folder may go at any moment.
    const fs::path version = fs::read_symlink(options_->uploads / pack, error);
    if (!error) {
      const fs::path root = fs::canonical(options_->uploads) / version;
      return Location{root, root};
    }
  }
  for (const fs::path& folder : options_->pack_folders) {
    if (fs::is_directory(folder / pack, error)) return Location{folder / pack};
  }
  return std::nullopt;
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

sim::Result<PackProblems> Packs::install(const std::string& pack, const PackFiles& files) const {
  const fs::path uploads = fs::canonical(options_->uploads);
  std::string folder = (uploads / versions_folder / (pack + "-XXXXXX")).string();
  if (::mkdtemp(folder.data()) == nullptr) return error_from_errno("store the pack");
  const fs::path root = folder;
  fs::permissions(root, fs::status(uploads).permissions());
  if (const sim::Result<> written = write_pack_files(root, files); !written) return written.error();
  PackProblems problems = check(root);
  if (problems.errors > 0) return problems;

  const fs::path link = folder + ".link";
  fs::create_directory_symlink(versions_folder / root.filename(), link);
  fs::rename(link, uploads / pack);
  if (const auto synced = sync_folder(uploads); !synced) throw std::system_error(synced.error().code);
  return problems;
}

sim::Result<PackProblems> Packs::upload(const std::string& pack, const PackFiles& files) {
  sim::ensure(is_valid_match_id(pack), "a pack's name has been checked");
  if (options_->uploads.empty()) return sim::Error{"this server has no folder for uploads"};
  try {
    fs::create_directories(options_->uploads / versions_folder);
    const Descriptor turn(options_->uploads / ".lock", O_RDWR | O_CREAT);
    if (!turn || !turn.lock(LOCK_EX)) return error_from_errno("store the pack");
    sim::Result<PackProblems> installed = install(pack, files);
    remove_unlinked_versions(options_->uploads);
    if (installed && installed->errors == 0) {
      const std::scoped_lock lock(cache_mutex_);
      std::erase_if(cache_, [&](const auto& entry) { return entry.first.starts_with(pack + "/"); });
    }
    return installed;
  } catch (const std::system_error& error) {
    return sim::Error{"cannot store the pack: " + error.code().message()};
  }
}

}  // namespace phalanx::server
