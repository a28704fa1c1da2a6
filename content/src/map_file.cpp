#include "phalanx/content/map_file.hpp"

#include "maps/import.hpp"
#include "script.hpp"

namespace phalanx::content {
namespace {

std::optional<Documents> documents_with_map(const std::filesystem::path& file, FileReader& files,
                                            sim::Diagnostics& diagnostics) {
  if (!is_map_file(file)) return merge(read_sources({&file, 1}, files, diagnostics), files, diagnostics);
  const sim::Node empty = sim::Node::make_table(origin_of_file(file));
  Documents documents{empty, empty, empty};
  if (!maps::import_map(file, {}, files, documents, diagnostics)) return std::nullopt;
  return documents;
}

}  // namespace

std::optional<sim::Catalog> load_map(const std::filesystem::path& file, const sim::Registry& registry,
                                     sim::Diagnostics& diagnostics, const std::filesystem::path& root) {
  const std::size_t errors_before = diagnostics.errors();
  FileReader files(root);
  const std::optional<Documents> documents = documents_with_map(file, files, diagnostics);
  if (!documents || diagnostics.errors() > errors_before) return std::nullopt;
  const auto rules = compile_merged_rules(*documents, registry, diagnostics);
  if (diagnostics.errors() > errors_before) return std::nullopt;
  if (!rules->catalog.map) {
    diagnostics.error(origin_of_file(file), "has no [map], so its field is open");
    return std::nullopt;
  }
  if (describes_battle(documents->setup)) sim::read_setup(documents->setup, *rules, diagnostics);
  return rules->catalog;
}

}  // namespace phalanx::content
