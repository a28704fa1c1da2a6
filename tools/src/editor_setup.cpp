#include "editor_setup.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "failure.hpp"
#include "phalanx/content/schema.hpp"
#include "report_table.hpp"

namespace phalanx::tools {
namespace {

namespace fs = std::filesystem;

/// The directive works whichever folder the editor has open. Tombi wants an empty line after it.
void add_schema_directive(const fs::path& file, const fs::path& schema) {
  std::ostringstream text;
  text << "#:schema " << schema.lexically_relative(file.parent_path()).generic_string() << "\n\n"
       << std::ifstream(file, std::ios::binary).rdbuf();
  write_report(file, text.str());
}

}  // namespace

void set_up_editors(const fs::path& folder, const sim::Registry& registry) {
  sim::Diagnostics diagnostics;
  const std::optional<std::string> text = content::json_schema({&folder, 1}, registry, diagnostics);
  if (!text) throw Failure(Exit::cannot_here, diagnostics.error_text());
  const fs::path schema = folder / schema_file_name;
  write_report(schema, *text);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".toml") add_schema_directive(entry.path(), schema);
  }
  // These serve the files that are added later. Their names begin with a dot, so no pack loads them.
  write_report(
      folder / ".taplo.toml",
      fmt::format("[[rule]]\nexclude = [\"**/.*.toml\"]\ninclude = [\"**/*.toml\"]\nschema.path = \"{}\"\n",
                  schema_file_name));
  write_report(
      folder / ".tombi.toml",
      fmt::format(
          "[files]\nexclude = [\"**/.*.toml\"]\n\n[[schemas]]\ninclude = [\"**/*.toml\"]\npath = \"{}\"\n",
          schema_file_name));
}

}  // namespace phalanx::tools
