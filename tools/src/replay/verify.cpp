#include <fmt/format.h>

#include <memory>

#include "console.hpp"
#include "recording_file.hpp"
#include "replay/batch.hpp"
#include "replay/subcommands.hpp"

namespace phalanx::tools {
namespace {

Json verification_json(const proto::Verification& result) {
  Json json{{"ticks", nullptr},  {"hash", nullptr},  {"complete", result.complete}, {"winner", nullptr},
            {"reason", nullptr}, {"fault", nullptr}, {"message", nullptr}};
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
      fmt::format("Verified to tick {}. Hash {}. ", last_tick.count, sim::hash_text(result.hash));
  if (!result.ending) return text + "The recording is cut off there.";
  const sim::Team winner = result.ending->outcome.winner;
  return text + "Ending: " + result.ending->reason +
         (winner == sim::Team::none ? ", with no winner." : fmt::format(", for team {}.", number(winner)));
}

Finding fault_finding(const proto::Fault& fault, Exit exit, const proto::Verification& result) {
  return {std::string(proto::fault_names[sim::index(fault.kind)]), fault.message, exit,
          verification_json(result), true};
}

Finding verify_recording(const std::string& file, const sim::Registry& registry) {
  proto::FileSource source = open_recording(file);
  const proto::Verification result = proto::verify(source, registry);
  if (result.fault && (result.fault->kind != proto::FaultKind::cut || !result.last_tick))
    return fault_finding(*result.fault, exit_for_fault(result.fault->kind), result);
  return {result.fault ? "cut" : "ok", verification_text(result, result.last_tick.value_or(sim::Tick{})),
          Exit::fine, verification_json(result)};
}

Exit verify_recordings(const ReplayBatchOptions& options, const std::optional<std::string>& pack,
                       const sim::Registry& registry) {
  std::optional<sim::Node> patch;
  if (pack) {
    sim::Diagnostics diagnostics;
    patch = content::load_patch(*pack, diagnostics);
    print_diagnostics(diagnostics);
    if (!patch) return Exit::bad_input;
  }
  return check_recordings(options, [&](const std::string& file) {
    try {
      return patch ? rerun_recording(file, *patch, registry) : verify_recording(file, registry);
    } catch (const RecordingFailure& failure) {
      return fault_finding(failure.fault(), failure.exit(), {.fault = failure.fault()});
    }
  });
}

}  // namespace

void add_replay_verify(Program& program, CLI::App& replay) {
  const auto options = std::make_shared<ReplayBatchOptions>();
  const auto pack = std::make_shared<std::optional<std::string>>();
  CLI::App* verify = replay.add_subcommand("verify", "Prove recordings by running them again");
  options->add_to(*verify);
  verify->add_option("--rules", *pack, "Run their commands under these rules instead, and say what changes")
      ->type_name("PACK");
  verify->callback(
      [&program, options, pack] { program.exit = verify_recordings(*options, *pack, *program.registry); });
}

}  // namespace phalanx::tools
