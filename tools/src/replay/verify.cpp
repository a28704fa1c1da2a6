#include <fmt/format.h>

#include <limits>
#include <memory>

#include "console.hpp"
#include "phalanx/server/compiled_scenario.hpp"
#include "recording_file.hpp"
#include "replay/batch.hpp"
#include "replay/local_proof.hpp"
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

struct VerifyOptions : ReplayBatchOptions {
  std::optional<std::string> pack;
  std::optional<std::string> scenario;
  std::optional<std::uint64_t> seed;
};

Finding sound_finding(const proto::Verification& result) {
  return {result.fault ? "cut" : "ok", verification_text(result, result.last_tick.value_or(sim::Tick{})),
          Exit::fine, verification_json(result)};
}

Finding local_finding(proto::Verification result, const sim::Result<sim::SeatSetup>& player) {
  if (!player) {
    Finding finding{"other_scenario", "it is not of this scenario: " + player.error().message,
                    Exit::check_failed, verification_json(result), true};
    finding.json.update({{"fault", finding.status}, {"message", finding.text}});
    return finding;
  }
  // Nothing proves who a surrender was awarded to, and it is the player who gave up.
  if (result.ending && result.ending->reason == "surrender" && result.ending->outcome.winner == player->team)
    result.ending->outcome.winner = sim::Team::none;
  Finding finding = sound_finding(result);
  if (player->id == sim::SeatId::none) return finding;
  finding.text +=
      fmt::format(" The player had seat {}, of team {}.", number(player->id), number(player->team));
  finding.json.update({{"seat", number(player->id)}, {"team", number(player->team)}});
  return finding;
}

Finding verify_recording(const std::string& file, const std::optional<content::Scenario>& scenario,
                         const sim::Registry& registry) {
  proto::FileSource source = open_recording(file);
  const proto::Verification result = proto::verify(source, registry);
  if (result.fault && (result.fault->kind != proto::FaultKind::cut || !result.last_tick))
    return fault_finding(*result.fault, exit_for_fault(result.fault->kind), result);
  return scenario ? local_finding(result, check_local_recording(source, *scenario, registry))
                  : sound_finding(result);
}

/// A backend that reads only `winner` must not be told of one that the check has refused.
Finding as_local_result(Finding finding) {
  finding.json.emplace("seat", nullptr);
  finding.json.emplace("team", nullptr);
  if (finding.exit != Exit::fine) finding.json.update({{"winner", nullptr}, {"reason", nullptr}});
  return finding;
}

content::Scenario read_compiled(const std::string& file, const sim::Registry& registry) {
  auto source = proto::FileSource::open(file);
  const auto bytes = source ? source->read(0, source->size()) : source.error();
  if (!bytes) throw Failure(Exit::bad_input, bytes.error().message);
  sim::Result<content::Scenario> scenario = server::decode_compiled(*bytes, registry);
  if (!scenario) throw Failure(Exit::bad_input, file + ": " + scenario.error().message);
  return *std::move(scenario);
}

Exit verify_recordings(const VerifyOptions& options, const sim::Registry& registry) {
  std::optional<sim::Node> patch;
  if (options.pack) {
    sim::Diagnostics diagnostics;
    patch = content::load_patch(*options.pack, diagnostics);
    print_diagnostics(diagnostics);
    if (!patch) return Exit::bad_input;
  }
  std::optional<content::Scenario> scenario;
  if (options.scenario) {
    scenario = read_compiled(*options.scenario, registry);
    if (options.seed) scenario->setup.seed = *options.seed;
  }
  const auto check = [&](const std::string& file) {
    try {
      return patch ? rerun_recording(file, *patch, registry) : verify_recording(file, scenario, registry);
    } catch (const RecordingFailure& failure) {
      return fault_finding(failure.fault(), failure.exit(), {.fault = failure.fault()});
    }
  };
  return check_recordings(options, [&](const std::string& file) {
    return scenario ? as_local_result(check(file)) : check(file);
  });
}

}  // namespace

void add_replay_verify(Program& program, CLI::App& replay) {
  const auto options = std::make_shared<VerifyOptions>();
  CLI::App* verify = replay.add_subcommand("verify", "Prove recordings by running them again");
  options->add_to(*verify);
  CLI::Option* rules = verify
                           ->add_option("--rules", options->pack,
                                        "Run their commands under these rules instead, and say what changes")
                           ->type_name("PACK");
  CLI::Option* scenario = verify
                              ->add_option("--scenario", options->scenario,
                                           "Also prove that each is a local battle of this compiled scenario")
                              ->type_name("FILE")
                              ->excludes(rules);
  verify->add_option("--seed", options->seed, "The seed that the game was to use in place of the scenario's")
      ->transform(whole_number<std::uint64_t>(1, std::numeric_limits<std::uint64_t>::max()))
      ->needs(scenario);
  verify->callback([&program, options] { program.exit = verify_recordings(*options, *program.registry); });
}

}  // namespace phalanx::tools
