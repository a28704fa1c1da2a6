#include "sources.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "phalanx/content/decode_text.hpp"
#include "phalanx/sim/keys.hpp"

namespace phalanx::content {
namespace {

namespace fs = std::filesystem;

/// A file of any name may hold TOML, which cannot begin as a map does.
bool is_map_text(std::string_view text) {
  return text.starts_with('<') || text.starts_with('{') || text.starts_with("type octile");
}

class SourceReader {
 public:
  SourceReader(FileReader& files, sim::Diagnostics& diagnostics)
      : files_(&files), diagnostics_(&diagnostics) {}

  /// Gives the file and all that it includes. `asker` is the entry of `include` that led to it.
  SourceSet read_file(const fs::path& file, const sim::Origin& asker, bool found_in_folder) {
    const sim::Result<fs::path> located = files_->locate(file, *diagnostics_);
    if (!located) return refuse(file, asker, located.error().message);
    const fs::path& path = *located;
    if (const auto known = read_.find(path); known != read_.end()) return known->second;
    if (const auto open = std::ranges::find(open_, path, &OpenFile::path); open != open_.end()) {
      return found_in_folder ? SourceSet{} : refuse(file, asker, "it includes itself: " + loop_from(open));
    }
    if (found_in_folder && left_out_.contains(path)) return {};
    if (open_.size() > limits::max_include_depth) {
      return refuse(file, asker,
                    "includes nest more than " + std::to_string(limits::max_include_depth) + " deep");
    }

    std::optional<Source> source = parse(file, asker);
    if (!source) return read_[path];
    const sim::Node& document = source->document;
    if (found_in_folder && describes_battle(document)) {
      left_out_.insert(path);
      diagnostics_->warn(asker, "the scenario " + *document.origin.file +
                                    " is left out of its folder; to include it, name the file itself");
      return {};
    }
    open_.push_back({path, *document.origin.file});
    const SourceSet includes = read_includes(document, file.parent_path());
    open_.pop_back();
    sources_.push_back(
        {path, std::move(source->document), includes, std::move(source->table), file.parent_path()});
    return read_[path] = SourceSet(includes).set(sources_.size() - 1);
  }

  std::vector<Source> sources() && { return std::move(sources_); }

 private:
  struct OpenFile {
    fs::path path;
    std::string shown;
  };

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

  std::optional<Source> parse(const fs::path& file, const sim::Origin& asker) {
    if (files_->is_exhausted()) return std::nullopt;
    const sim::Result<std::string> bytes = files_->read(file);
    if (!bytes) {
      refuse(file, asker, bytes.error().message);
      return std::nullopt;
    }
    const sim::Origin whole = origin_of_file(file);
    const std::optional<std::string> text = decode_text(*bytes, whole, *diagnostics_);
    if (!text) return std::nullopt;
    if (is_map_file(file) && is_map_text(*text)) {
      refuse(file, asker,
             "a map is named by 'file' under a scenario's [map], and `phalanx map show` draws one");
      return std::nullopt;
    }
    if (is_table_file(file)) return read_table(*text, whole, *diagnostics_);
    std::optional<sim::Node> document = read_toml(*text, whole, *diagnostics_);
    if (!document) return std::nullopt;
    return Source{.document = std::move(*document)};
  }

  SourceSet read_folder(const fs::path& folder, const sim::Origin& asker) {
    files_->note(folder);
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
    for (const sim::Field& entry : include_entries(document, *diagnostics_)) {
      if (files_->is_exhausted()) break;
      const sim::Result<fs::path> path = files_->resolve(folder, entry.text());
      if (!path) {
        entry.error(path.error().message);
        continue;
      }
      const sim::Origin& asker = entry.node()->origin;
      std::error_code error;
      reached |= fs::is_directory(*path, error) ? read_folder(*path, asker) : read_file(*path, asker, false);
    }
    return reached;
  }

  FileReader* files_;
  sim::Diagnostics* diagnostics_;
  std::vector<Source> sources_;
  /// What each file and folder gave.
  std::map<fs::path, SourceSet> read_;
  std::set<fs::path> left_out_;
  /// The chain of includes that is being followed.
  std::vector<OpenFile> open_;
  std::size_t entries_seen_ = 0;
};

}  // namespace

std::vector<Source> read_sources(std::span<const fs::path> paths, FileReader& files,
                                 sim::Diagnostics& diagnostics) {
  SourceReader reader(files, diagnostics);
  for (const fs::path& file : paths) reader.read_file(file, {}, false);
  return std::move(reader).sources();
}

std::vector<sim::Field> include_entries(const sim::Node& document, sim::Diagnostics& diagnostics) {
  std::vector<sim::Field> entries;
  for (const sim::Field& entry :
       sim::Field(document.find("include"), "include", diagnostics).list(limits::max_files)) {
    if (!entry.text().empty() || entry.is(sim::Node::Kind::text)) entries.push_back(entry);
  }
  return entries;
}

bool describes_battle(const sim::Node& document) {
  return std::ranges::any_of(std::array{"ticks", "spawn", "command", "expect"},
                             [&](const char* key) { return document.find(key) != nullptr; });
}

}  // namespace phalanx::content
