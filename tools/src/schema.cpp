#include "phalanx/content/schema.hpp"

#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "report_table.hpp"

namespace phalanx::tools {
namespace {

struct SchemaOptions {
  std::vector<std::string> paths;
  std::string out;
};

Exit write_schema(const SchemaOptions& options, const sim::Registry& registry) {
  check_report_name("--out", options.out);
  sim::Diagnostics diagnostics;
  const std::vector<std::filesystem::path> paths(options.paths.begin(), options.paths.end());
  const std::optional<std::string> schema = content::json_schema(paths, registry, diagnostics);
  if (!schema) {
    print_diagnostics(diagnostics);
    return Exit::bad_input;
  }
  if (options.out.empty()) {
    std::cout << *schema;
  } else {
    write_report(options.out, *schema);
  }
  return Exit::fine;
}

}  // namespace

void add_schema(Program& program) {
  const auto options = std::make_shared<SchemaOptions>();
  CLI::App* command =
      program.app->add_subcommand("schema", "Write a JSON Schema, with which an editor completes the keys");
  command->add_option("PATH", options->paths, "The game's files and folders, for its attributes and names");
  command->add_option("--out", options->out, "The file to write (default: stdout)");
  command->callback([&program, options] { program.exit = write_schema(*options, *program.registry); });
}

}  // namespace phalanx::tools
