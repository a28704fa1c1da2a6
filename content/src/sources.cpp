#include "sources.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "phalanx/content/decode_text.hpp"
#include "phalanx/sim/keys.hpp"

namespace phalanx::content {
namespace {

namespace fs = std::filesystem;

std::string in_mebibytes(std::size_t bytes) { return std::to_string(bytes >> 20U) + " MiB"; }

class SourceReader {
 public:
  SourceReader(sim::Diagnostics& diagnostics, fs::path root)
      : diagnostics_(&diagnostics), root_(std::move(root)) {}

  /// Gives the file and all that it includes. `asker` is the entry of `include` that led to it.
  SourceSet read_file(const fs::path& file, const sim::Origin& asker, bool found_in_folder) {
    std::error_code error;
    const fs::path path = fs::canonical(file, error);
    if (error) return refuse(file, asker, error.message() + nearest_neighbour(file));
    if (!is_within_root(path)) return refuse(file, asker, "it leads outside the pack");
    if (const auto known = read_.find(path); known != read_.end()) return known->second;
    if (const auto open = std::ranges::find(open_, path, &OpenFile::path); open != open_.end()) {
      return found_in_folder ? SourceSet{} : refuse(file, asker, "it includes itself: " + loop_from(open));
    }
    if (found_in_folder && left_out_.contains(path)) return {};
    if (open_.size() > limits::max_include_depth) {
      return refuse(file, asker,
                    "includes nest more than " + std::to_string(limits::max_include_depth) + " deep");
    }

    std::optional<sim::Node> document = parse(file, asker);
    if (!document) return read_[path];
    if (found_in_folder && describes_battle(*document)) {
      left_out_.insert(path);
      diagnostics_->warn(asker, "the scenario " + *document->origin.file +
                                    " is left out of its folder; to include it, name the file itself");
      return {};
    }
    open_.push_back({path, *document->origin.file});
    const SourceSet includes = read_includes(*document, file.parent_path());
    open_.pop_back();
    sources_.push_back({path, std::move(*document), includes, is_table_file(file)});
    return read_[path] = SourceSet(includes).set(sources_.size() - 1);
  }

  std::vector<Source> sources() && { return std::move(sources_); }

 private:
  struct OpenFile {
    fs::path path;
    std::string shown;
  };

  [[nodiscard]] bool is_within_root(const fs::path& path) const {
    return std::ranges::mismatch(root_, path).in1 == root_.end();
  }

  /// Looks at every step, so that no message tells what exists outside.
  [[nodiscard]] bool leaves_root(const fs::path& folder, const fs::path& name) const {
    if (root_.empty()) return false;
    if (name.is_absolute()) return true;
    std::error_code error;
    fs::path reached = fs::canonical(folder, error);
    for (const fs::path& step : name) {
      const fs::path next = (reached / step).lexically_normal();
      reached = fs::exists(next, error) ? fs::canonical(next, error) : next;
      if (!is_within_root(reached)) return true;
    }
    return false;
  }

  SourceSet refuse(const fs::path& file, const sim::Origin& asker, const std::string& cause) {
    const sim::Origin whole = origin_of_file(file);
    if (asker.file) {
      diagnostics_->error(asker, "cannot include " + *whole.file + ": " + cause);
    } else {
      diagnostics_->error(whole, "cannot be read: " + cause);
    }
    return {};
  }

  [[nodiscard]] std::string loop_from(std::vector<OpenFile>::const_iterator first) const {
    std::string loop;
    for (auto file = first; file != open_.end(); ++file) loop += file->shown + " -> ";
    return loop + first->shown;
  }

  /// The neighbours are never listed, since the folder may lie outside an uploaded pack.
  std::string nearest_neighbour(const fs::path& file) {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(fs::path(".") / file.parent_path(), error);
         entry != fs::directory_iterator() && ++neighbours_seen_ <= limits::max_folder_entries;
         entry.increment(error)) {
      if (entry->path().filename() != file.filename()) names.push_back(entry->path().filename().string());
    }
    std::ranges::sort(names);
    return diagnostics_->guess(file.filename().string(), names);
  }

  sim::Result<std::string> read_bytes(const fs::path& file) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error) return sim::Error{fs::is_directory(file) ? "it is a folder" : "it is not a regular file"};
    if (size > limits::max_file_bytes)
      return sim::Error{"it is larger than " + in_mebibytes(limits::max_file_bytes)};
    bytes_read_ += size;
    exhausted_ = ++files_read_ > limits::max_files || bytes_read_ > limits::max_total_bytes;
    if (exhausted_) {
      return sim::Error{"one scenario or pack may have " + std::to_string(limits::max_files) + " files and " +
                        in_mebibytes(limits::max_total_bytes)};
    }
    std::string bytes(size, '\0');
    if (std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return bytes;
    return sim::Error{std::generic_category().message(errno)};
  }

  std::optional<sim::Node> parse(const fs::path& file, const sim::Origin& asker) {
    if (exhausted_) return std::nullopt;
    const sim::Result<std::string> bytes = read_bytes(file);
    if (!bytes) {
      refuse(file, asker, bytes.error().message);
      return std::nullopt;
    }
    const sim::Origin whole = origin_of_file(file);
    const std::optional<std::string> text = decode_text(*bytes, whole, *diagnostics_);
    if (!text) return std::nullopt;
    return (is_table_file(file) ? read_table : read_toml)(*text, whole, *diagnostics_);
  }

  SourceSet read_folder(const fs::path& folder, const sim::Origin& asker) {
    std::error_code error;
    const fs::path path = fs::canonical(folder, error);
    if (const auto known = read_.find(path); known != read_.end()) return known->second;
    const auto files = list_folder(folder, entries_seen_);
    if (!files) return refuse(folder, asker, files.error().message);
    if (files->empty()) diagnostics_->warn(asker, *origin_of_file(folder).file + " has no TOML or CSV file");
    SourceSet reached;
    for (const fs::path& file : *files) reached |= read_file(file, asker, true);
    return read_[path] = reached;
  }

  SourceSet read_includes(const sim::Node& document, const fs::path& folder) {
    SourceSet reached;
    const sim::Field include(document.find("include"), "include", *diagnostics_);
    for (const sim::Field& entry : include.list(limits::max_files)) {
      std::string name = entry.text();
      if (exhausted_ || !entry.is(sim::Node::Kind::text)) continue;
      if (name.empty() || name.find('\0') != std::string::npos) {
        entry.error("must name a file or a folder");
        continue;
      }
      std::ranges::replace(name, '\\', '/');
      if (leaves_root(folder, name)) {
        entry.error("cannot name " + sim::quote(name) + ", which is outside the pack");
        continue;
      }
      const fs::path path = folder / name;
      const sim::Origin& asker = entry.node()->origin;
      std::error_code error;
      reached |= fs::is_directory(path, error) ? read_folder(path, asker) : read_file(path, asker, false);
    }
    return reached;
  }

  sim::Diagnostics* diagnostics_;
  fs::path root_;
  std::vector<Source> sources_;
  /// What each file and folder gave.
  std::map<fs::path, SourceSet> read_;
  std::set<fs::path> left_out_;
  /// The chain of includes that is being followed.
  std::vector<OpenFile> open_;
  std::size_t files_read_ = 0;
  std::uintmax_t bytes_read_ = 0;
  std::size_t entries_seen_ = 0;
  std::size_t neighbours_seen_ = 0;
  bool exhausted_ = false;
};

}  // namespace

std::vector<Source> read_sources(std::span<const fs::path> files, sim::Diagnostics& diagnostics,
                                 const fs::path& root) {
  SourceReader reader(diagnostics, root);
  for (const fs::path& file : files) reader.read_file(file, {}, false);
  return std::move(reader).sources();
}

bool describes_battle(const sim::Node& document) {
  return std::ranges::any_of(std::array{"ticks", "spawn", "command", "expect"},
                             [&](const char* key) { return document.find(key) != nullptr; });
}

}  // namespace phalanx::content
