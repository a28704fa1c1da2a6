#include "system/seeded/trial.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>

#include "phalanx/proto/playback.hpp"
#include "system/audit.hpp"
#include "system/seeded/plan.hpp"

namespace phalanx::testing {
namespace {

/// Ample for the longest match, and for its wait for clients that do not come back.
constexpr std::chrono::seconds time_to_recover{90};

class Trial {
 public:
  Trial(World& world, Plan plan)
      : world_(&world),
        id_(plan.host.spec.id),
        host_(world, std::move(plan.host)),
        calm_at_(plan.calm_at),
        max_gap_ms_(world.chance.between(200, 1500)),
        strikes_at_(world.chance.milliseconds(0, max_gap_ms_)) {
    for (DevicePlan& device : plan.devices) devices_.emplace_back(world, host_, std::move(device));
  }

  void play() {
    while (!is_over() && world_->now < calm_at_ + time_to_recover) {
      host_.step();
      for (FakeDevice& device : devices_) device.step();
      if (world_->now < calm_at_) storm();
      if (world_->now >= resumes_at_) {
        host_.control(server::Control::resume);
        resumes_at_ = Time::max();
      }
      crash_at_the_end();
      world_->now += world_->chance.milliseconds(1, 12);
    }
  }

  std::vector<std::string> findings() {
    const bool is_retired = host_.is_retired();
    // Whatever is true at the end must outlast one more power cut.
    host_.files().calm_down();
    host_.files().crash();
    host_.files().cut_power();
    host_.reader().poll(host_.store().results(), id_);
    const auto stored = host_.store().results().get(id_);
    if (!stored) return {stored.error().message};
    const std::optional<server::MatchResult>& result = *stored;
    if (!result) return {"the match never ended"};
    if (result->reason == server::EndReason::surrender) world_->count(Happening::surrender);
    if (result->reason == server::EndReason::ended_by_backend) world_->count(Happening::end_by_backend);
    std::vector<Ledger> ledgers;
    for (const FakeDevice& device : devices_) {
      ledgers.push_back(device.ledger());
      world_->count(Happening::placement, device.ledger().placements.size());
      world_->count(Happening::message, device.ledger().heard.size());
    }
    const std::string bytes = host_.files().contents(host_.store().recording_path(id_));
    proto::MemorySource recording(bytes);
    count_commands(recording);
    const std::string reason(server::end_reason_names.at(sim::index(result->reason)));
    std::vector<std::string> found = audit(recording, {reason, result->last_tick, result->hash}, ledgers);
    const auto listed = host_.store().results().page("", 100);
    const std::optional<server::Results::Page> page = listed ? *listed : std::nullopt;
    if (!page || page->results.size() != 1) found.emplace_back("the result is not listed exactly once");
    if (!host_.reader().has_paged()) found.emplace_back("a saved cursor skipped the result");
    if (!is_retired) found.emplace_back("the match never left memory");
    if (result->reason != server::EndReason::finished && !was_cut_short_)
      found.push_back("the match ended for no cause: " + reason);
    return found;
  }

 private:
  [[nodiscard]] bool is_over() const {
    return host_.is_retired() && std::ranges::all_of(devices_, &FakeDevice::is_finished);
  }

  void count_commands(proto::Source& recording) {
    proto::Playback playback(recording);
    while (playback.step()) {
      for (const auto& [command, origin, verdict] : playback.commands()) {
        if (command.units.size() > 1 && verdict == sim::Verdict::done) world_->count(Happening::group);
        if (command.kind == sim::CommandKind::stand_in) world_->count(Happening::stand_in);
        if (command.kind == sim::CommandKind::hand_back) world_->count(Happening::hand_back);
      }
    }
  }

  void storm() {
    Chance& chance = world_->chance;
    // These moments are too short for the regular faults to hit often.
    if ((!host_.is_created() && chance.one_in(12)) || (host_.is_recovering() && chance.one_in(60)))
      host_.crash();
    if (world_->now < strikes_at_) return;
    strikes_at_ = world_->now + chance.milliseconds(0, max_gap_ms_);
    const Time until = world_->now + chance.milliseconds(50, 2000);
    if (chance.one_in(40)) {
      cut_short();
    } else if (chance.one_in(2)) {
      strike_server(until);
    } else {
      strike_client(devices_.at(chance.bits() % devices_.size()), until);
    }
  }

  void strike_server(Time until) {
    switch (world_->chance.between(1, 9)) {
      case 1: host_.suspend(); break;
      case 2:
        host_.control(server::Control::pause);
        resumes_at_ = until;
        break;
      case 3:
      case 4:
        world_->tell("disk", "stalls");
        host_.files().stall(until);
        break;
      case 5: host_.files().fill(until); break;
      case 6: host_.contend(); break;
      case 7: host_.lose_lock(); break;
      default: host_.crash();
    }
  }

  void strike_client(FakeDevice& device, Time until) {
    switch (world_->chance.between(1, 4)) {
      case 1: device.reset_connection(); break;
      case 2: device.leave_half_open(); break;
      case 3: device.stall_network(until); break;
      default: device.read_slowly(until);
    }
  }

  void cut_short() {
    was_cut_short_ = true;
    if (world_->chance.one_in(2)) {
      host_.control(server::Control::end);
    } else {
      // This is the first seat, or the second, which may be its ally.
      devices_.at(world_->chance.between(0, 1)).surrender();
    }
  }

  /// The end may come after the storm, and is not spared.
  void crash_at_the_end() {
    if (crashes_at_the_end_ == 0 || !world_->chance.one_in(6) || host_.phase() != server::Phase::over) return;
    --crashes_at_the_end_;
    host_.crash();
  }

  World* world_;
  std::string id_;
  FakeHost host_;
  std::deque<FakeDevice> devices_;
  Time calm_at_;
  int max_gap_ms_;
  Time strikes_at_;
  Time resumes_at_ = Time::max();
  int crashes_at_the_end_ = world_->chance.between(0, 2);
  bool was_cut_short_ = false;
};

}  // namespace

Report run_trial(std::uint64_t seed, const TrialOptions& options) {
  World world(seed);
  world.story = options.story;
  Plan plan = random_plan(world.chance);
  plan.host.disk_lie = options.disk_lie;
  world.tell("scenario", plan.host.spec.scenario.name);
  try {
    Trial trial(world, std::move(plan));
    trial.play();
    world.report.findings = trial.findings();
  } catch (const std::exception& error) {
    world.report.findings.emplace_back(error.what());
  }
  return std::move(world.report);
}

}  // namespace phalanx::testing
