#include "phalanx/client/local_match.hpp"

#include <algorithm>
#include <utility>

#include "phalanx/proto/seal.hpp"
#include "phalanx/server/compiled_scenario.hpp"
#include "phalanx/server/replay.hpp"
#include "running_match.hpp"

namespace phalanx::client {
namespace {

/// The game may free its bytes once the call has returned.
class OwnedRecording final : public proto::Source {
 public:
  explicit OwnedRecording(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  sim::Result<std::string> read(std::uint64_t offset, std::size_t bytes) override {
    return proto::MemorySource(bytes_).read(offset, bytes);
  }

 private:
  std::string bytes_;
};

sim::Result<sim::SeatId> choose_seat(const sim::Setup& setup, const Options& options) {
  if (options.spectate || options.view != sim::Team::none) return sim::SeatId::none;
  if (options.seat != sim::SeatId::none) return options.seat;
  for (const sim::SeatSetup& seat : server::human_seats(setup)) {
    if (options.team == sim::Team::none || options.team == seat.team) return seat.id;
  }
  if (options.team == sim::Team::none) return sim::SeatId::none;
  return sim::Error{"the scenario has no seat for a human in team " + std::to_string(number(options.team))};
}

LocalMatch::Opened run_match(server::Match match, std::string_view stored, Options options, bool is_replay) {
  return std::shared_ptr<LocalMatch>(
      std::make_shared<RunningMatch>(std::move(match), std::string(stored), std::move(options), is_replay));
}

LocalMatch::Opened create_match(server::MatchSpec spec, Options options) {
  const bool is_replay = spec.foregone.has_value();
  sim::Result<server::Match> match = server::Match::create(std::move(spec), RunningMatch::limits(), Time{});
  if (!match) return match.error();
  return run_match(*std::move(match), {}, std::move(options), is_replay);
}

}  // namespace

LocalMatch::Opened LocalMatch::start(std::string_view compiled, Options options,
                                     std::optional<std::uint64_t> seed) {
  sim::Result<content::Scenario> scenario = server::decode_compiled(compiled, options.registry);
  if (!scenario) return scenario.error();
  if (seed) scenario->setup.seed = *seed;
  const sim::Result<sim::SeatId> seat = choose_seat(scenario->setup, options);
  if (!seat) return seat.error();
  sim::Result<server::MatchSpec> spec = server::local_spec(*std::move(scenario), *seat);
  if (!spec) return spec.error();
  options.seat = *seat;
  return create_match(*std::move(spec), std::move(options));
}

LocalMatch::Opened LocalMatch::load(std::string_view saved, Options options) {
  const auto refuse = [](const std::string& cause) {
    return sim::Error{"the save cannot be loaded: " + cause};
  };
  const std::optional<std::string_view> recording = proto::unsealed(saved);
  // Without a seal it is still read, since it may have a fault that says more.
  proto::MemorySource source(recording.value_or(saved));
  server::Resumed resumed = server::Match::resume(source, options.registry, RunningMatch::limits(), Time{});
  if (resumed.error) return refuse(resumed.error->message);
  if (resumed.lost) return refuse(resumed.lost->message);
  // A server goes on from what a crash left, but a game had better try an earlier save.
  if (!recording || !resumed.match || resumed.sound_bytes != recording->size())
    return refuse("it is cut off, or damaged at its end");

  const server::MatchView view = resumed.match->view();
  const auto is_humans = [](const server::SeatStatus& seat) { return seat.player != sim::Player::computer; };
  if (view.id != server::local_match_id || std::ranges::count_if(view.seats, is_humans) > 1)
    return refuse("it is not of a local battle");
  const auto seat = std::ranges::find_if(view.seats, is_humans);
  options.seat = seat != view.seats.end() ? seat->id : sim::SeatId::none;
  resumed.match->control(server::Control::resume, Time{});
  return run_match(*std::move(resumed.match), *recording, std::move(options), false);
}

LocalMatch::Opened LocalMatch::play(std::string_view recording, Options options) {
  const auto source = std::make_shared<OwnedRecording>(recording);
  proto::Playback playback(*source);
  bool has_tick = false;
  while (playback.step()) has_tick = true;
  if (const auto& fault = playback.fault(); fault && (!has_tick || fault->kind != proto::FaultKind::cut))
    return sim::Error{"the recording cannot be played: " + fault->message};

  server::MatchSpec spec{.id = std::string(server::local_match_id),
                         .scenario = server::scenario_to_stream(playback.header()->name, playback),
                         .policy = {.wait_for_clients = 1},
                         .foregone = server::recorded_outcome(playback)};
  spec.foregone->streamed = source;
  // The whole rules give a game the facts for its tooltips. Another revision's may not mean the same.
  if (playback.header()->revision == sim::revision) {
    if (const auto rules = sim::decode_rules(playback.header()->rules, options.registry))
      spec.scenario.rules = *rules;
  }
  options.seat = sim::SeatId::none;
  return create_match(std::move(spec), std::move(options));
}

}  // namespace phalanx::client
