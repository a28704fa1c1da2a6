#include <nlohmann/json.hpp>

#include <iostream>
#include <memory>
#include <string>

#include "commands.hpp"
#include "console.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/proto/playback.hpp"
#include "trace.hpp"

namespace phalanx::tools {
namespace {

struct ReplayOptions {
  std::string file;
  bool json = false;
  std::int32_t tick = 0;
};

Exit exit_for_fault(proto::FaultKind kind) {
  using enum proto::FaultKind;
  switch (kind) {
    case damaged:
    case wrong_hash:
    case wrong_report: return Exit::check_failed;
    case not_a_recording:
    case cut:
    case no_such_tick: return Exit::bad_input;
    case unreadable:
    case other_format:
    case other_revision:
    case missing_components: break;
  }
  return Exit::cannot_here;
}

Exit refuse_recording(const std::string& file, const proto::Fault& fault) {
  std::cerr << "error: " << content::printable(file + ": " + fault.message) << '\n';
  return exit_for_fault(fault.kind);
}

nlohmann::ordered_json verification_json(const proto::Verification& result) {
  nlohmann::ordered_json json{{"ticks", nullptr},  {"hash", nullptr},   {"complete", result.complete},
                              {"winner", nullptr}, {"reason", nullptr}, {"fault", nullptr},
                              {"message", nullptr}};
  if (result.last_tick) {
    json["ticks"] = result.last_tick->count;
    json["hash"] = sim::hash_text(result.hash);
  }
  if (result.ending) {
    const sim::Team winner = result.ending->outcome.winner;
    if (winner != sim::Team::none) json["winner"] = sim::number(winner);
    json["reason"] = result.ending->reason;
  }
  if (result.fault) {
    json["fault"] = proto::fault_names[sim::index(result.fault->kind)];
    json["message"] = result.fault->message;
  }
  return json;
}

std::string verification_text(const proto::Verification& result, sim::Tick last_tick) {
  const std::string text =
      "Verified to tick " + std::to_string(last_tick.count) + ". Hash " + sim::hash_text(result.hash) + ". ";
  if (!result.ending) return text + "The recording is cut off there.";
  const sim::Team winner = result.ending->outcome.winner;
  return text + "Ending: " + content::printable(result.ending->reason) +
         (winner == sim::Team::none ? ", with no winner."
                                    : ", for team " + std::to_string(sim::number(winner)) + ".");
}

Exit refuse_file(const sim::Error& error) {
  std::cerr << "error: " << content::printable(error.message) << '\n';
  return Exit::bad_input;
}

Exit verify_recording(const ReplayOptions& options, const sim::Registry& registry) {
  auto source = proto::FileSource::open(options.file);
  if (!source) {
    const proto::Fault fault{proto::FaultKind::unreadable, source.error().message};
    if (options.json) print_json_object(verification_json({.fault = fault}));
    return refuse_file(source.error());
  }
  const proto::Verification result = proto::verify(*source, registry);
  if (options.json) print_json_object(verification_json(result));
  if (result.fault && (result.fault->kind != proto::FaultKind::cut || !result.last_tick))
    return refuse_recording(options.file, *result.fault);
  if (!options.json && result.last_tick) std::cout << verification_text(result, *result.last_tick) << '\n';
  return Exit::fine;
}

Exit show_recorded_tick(const ReplayOptions& options, const sim::Registry& registry) {
  auto source = proto::FileSource::open(options.file);
  if (!source) return refuse_file(source.error());
  proto::Playback playback(*source, registry);
  if (!playback.seek({options.tick}))
    return refuse_recording(options.file, playback.fault().value_or(proto::Fault{}));
  std::cout << trace_line(playback.header()->catalog, playback.state(), playback.events()) << '\n';
  return Exit::fine;
}

}  // namespace

void add_replay(Program& program) {
  CLI::App* replay = program.app->add_subcommand("replay", "Verify a recording, or look into one");
  replay->require_subcommand(1);
  const auto options = std::make_shared<ReplayOptions>();

  CLI::App* verify = replay->add_subcommand("verify", "Prove a recording by running it again");
  verify->add_option("FILE", options->file, "The recording")->required();
  verify->add_flag("--json", options->json, "Print one JSON object");
  verify->callback(
      [&program, options] { program.exit = after_flushing(verify_recording(*options, *program.registry)); });

  CLI::App* show = replay->add_subcommand("show", "Print one tick of a recording as its trace line");
  show->add_option("FILE", options->file, "The recording")->required();
  show->add_option("--tick", options->tick, "The tick; 0 is the initial state")->required();
  show->add_flag("--json", options->json, "The line is one JSON object with or without this");
  show->callback([&program, options] {
    program.exit = after_flushing(show_recorded_tick(*options, *program.registry));
  });
}

}  // namespace phalanx::tools
