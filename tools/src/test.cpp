#include <nlohmann/json.hpp>

#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "phalanx/content/computer.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/content/survey.hpp"
#include "scripted_battle.hpp"
#include "watch.hpp"

namespace phalanx::tools {
namespace {

struct TestOptions {
  std::vector<std::string> paths;
  bool json = false;
  bool watch = false;
};

class TestRun {
 public:
  TestRun(const TestOptions& options, const sim::Registry& registry)
      : options_(&options), registry_(&registry) {}

  Exit run() {
    sim::Diagnostics diagnostics;
    const std::vector<std::filesystem::path> paths(options_->paths.begin(), options_->paths.end());
    const content::Survey survey = content::survey(paths, diagnostics);
    print_diagnostics(diagnostics);
    broken_ = diagnostics.errors();
    for (const std::filesystem::path& file : survey.scenarios) test_file(file);
    print_summary();

    if (broken_ > 0) return Exit::bad_input;
    if (passed_ + failed_ > 0) return failed_ > 0 ? Exit::check_failed : Exit::fine;
    throw Failure(Exit::bad_input, "there is nothing to test: no scenario here has an 'expect'");
  }

 private:
  void say(const std::string& line) const {
    if (!options_->json) std::cout << content::printable(line) << '\n' << std::flush;
  }

  void test_file(const std::filesystem::path& file) {
    sim::Diagnostics diagnostics;
    std::optional<content::Scenario> scenario = content::load_scenario(file, *registry_, diagnostics);
    print_diagnostics(diagnostics);
    if (!scenario) {
      ++broken_;
      say("ERROR " + file.string());
    } else if (scenario->expectations.empty()) {
      ++skipped_;
      say("skip  " + file.string() + " (it expects nothing)");
    } else {
      content::prepare_computers(*scenario);
      play(*scenario, file.string());
    }
  }

  void play(const content::Scenario& scenario, const std::string& file) {
    ScriptedBattle played(scenario);
    played.battle().report_events(false);
    bool failed = false;
    for (const content::Expectation& expectation : scenario.expectations) {
      while (played.battle().tick() < expectation.tick && !played.battle().is_over()) played.step();
      const auto why = content::why_unmet(expectation, played.battle(), scenario.may_summon);
      if (!why) continue;
      if (!std::exchange(failed, true)) say("FAIL  " + file);
      const sim::Origin& origin = expectation.origin;
      say("  " + *origin.file + ":" + std::to_string(origin.line) + ": " + *why);
      failures_.push_back(
          {{"scenario", file}, {"file", *origin.file}, {"line", origin.line}, {"message", *why}});
    }
    ++(failed ? failed_ : passed_);
    // A refused command is often the reason for a failure, and in a pass often the very thing tested.
    if (failed) print_diagnostics(played.mishaps());
    if (!failed) say("ok    " + file + " (" + count_of(scenario.expectations.size(), "value") + ")");
  }

  void print_summary() const {
    say(std::to_string(passed_) + " passed, " + std::to_string(failed_) + " failed" +
        (broken_ > 0 ? ", " + std::to_string(broken_) + " could not be loaded" : "") +
        (skipped_ > 0 ? ", " + std::to_string(skipped_) + " skipped" : "") + ".");
    if (!options_->json) return;
    print_json_object({{"passed", passed_},
                       {"failed", failed_},
                       {"broken", broken_},
                       {"skipped", skipped_},
                       {"failures", failures_}});
  }

  const TestOptions* options_;
  const sim::Registry* registry_;
  std::size_t passed_ = 0;
  std::size_t failed_ = 0;
  std::size_t broken_ = 0;
  std::size_t skipped_ = 0;
  std::vector<nlohmann::ordered_json> failures_;
};

}  // namespace

void add_test(Program& program) {
  const auto options = std::make_shared<TestOptions>();
  CLI::App* command = program.app->add_subcommand("test", "Run scenarios and compare what they expect");
  command->add_option("PATH", options->paths, "Files and folders")->required();
  command->add_flag("--json", options->json, "Print the result as one JSON object");
  command->add_flag("--watch", options->watch, "Run again whenever a file changes, until Ctrl-C");
  command->callback([&program, options] {
    const auto run = [&] { return TestRun(*options, *program.registry).run(); };
    if (options->watch) watch(options->paths, run);
    program.exit = run();
  });
}

}  // namespace phalanx::tools
