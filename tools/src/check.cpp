#include <nlohmann/json.hpp>

#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "phalanx/content/survey.hpp"
#include "watch.hpp"

namespace phalanx::tools {
namespace {

struct CheckOptions {
  std::vector<std::string> paths;
  bool strict = false;
  bool json = false;
  bool watch = false;
};

Exit check_content(const CheckOptions& options, const sim::Registry& registry) {
  sim::Diagnostics diagnostics;
  const std::vector<std::filesystem::path> paths(options.paths.begin(), options.paths.end());
  const content::Survey survey = content::survey(paths, diagnostics);
  content::check(survey, registry, diagnostics);

  print_diagnostics(diagnostics);
  if (options.json) {
    print_json_object({{"files", survey.files.size()},
                       {"scenarios", survey.scenarios.size()},
                       {"errors", diagnostics.errors()},
                       {"warnings", diagnostics.warnings()},
                       {"diagnostics", diagnostics_json(diagnostics)}});
  } else {
    std::cout << "Checked " << count_of(survey.files.size(), "file") << ": "
              << count_of(diagnostics.errors(), "error") << ", "
              << count_of(diagnostics.warnings(), "warning") << ".\n";
  }
  if (diagnostics.errors() > 0) return Exit::bad_input;
  return options.strict && diagnostics.warnings() > 0 ? Exit::check_failed : Exit::fine;
}

}  // namespace

void add_check(Program& program) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App* command = program.app->add_subcommand("check", "Report every error in scenarios and packs");
  command->add_option("PATH", options->paths, "Files and folders")->required();
  command->add_flag("--strict", options->strict, "Fail on warnings too");
  command->add_flag("--json", options->json, "Print the result as one JSON object");
  command->add_flag("--watch", options->watch, "Run again whenever a file changes, until Ctrl-C");
  command->callback([&program, options] {
    const auto run = [&] { return check_content(*options, *program.registry); };
    if (options->watch) watch(options->paths, run);
    program.exit = run();
  });
}

}  // namespace phalanx::tools
