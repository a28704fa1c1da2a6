#include "timeline_overview.hpp"

#include <utility>

#include "unit_columns.hpp"

namespace phalanx::tools::view {
namespace {

constexpr std::size_t max_buckets = 2048;

}  // namespace

std::map<sim::Cell, std::int64_t> health_by_team(const sim::State& state) {
  const NamedColumn team = sides_in(state);
  const NamedColumn flags(state, "units", "flags");
  const NamedColumn hp(state, "units", "base.hp");
  std::map<sim::Cell, std::int64_t> health;
  for (std::size_t row = 0; row < team.rows();) {
    const sim::Cell run = team[row];
    std::int64_t& sum = health[run];
    for (; row < team.rows() && team[row] == run; ++row)
      sum += has_flag(flags[row], sim::UnitFlag::prop) ? 0 : hp[row];
  }
  return health;
}

void TimelineOverview::Marks::add(const Marks& later) {
  if (count == 0) {
    *this = later;
  } else {
    count += later.count;
  }
}

void TimelineOverview::Bucket::add(Bucket later) {
  tick = later.tick;
  health = std::move(later.health);
  deaths.add(later.deaths);
  commands.add(later.commands);
  refusals.add(later.refusals);
}

void TimelineOverview::add(const proto::Playback& playback) {
  Bucket now{playback.tick().count, health_by_team(playback.state())};
  for (const sim::Event& event : playback.events()) {
    if (event.kind == sim::EventKind::death) now.deaths.add({1, now.tick, sim::number(event.target)});
  }
  for (const proto::RecordedCommand& recorded : playback.commands()) {
    if (recorded.command.kind == sim::CommandKind::salt) continue;
    Marks& marks = recorded.verdict == sim::Verdict::done ? now.commands : now.refusals;
    const sim::Command& command = recorded.command;
    marks.add({1, now.tick, sim::number(command.units.empty() ? command.unit : command.units.front())});
  }
  if (ticks_++ % bucket_ticks_ == 0) {
    if (buckets_.size() == max_buckets) halve();
    buckets_.emplace_back();
  }
  buckets_.back().add(std::move(now));
}

void TimelineOverview::halve() {
  std::vector<Bucket> halved(buckets_.size() / 2);
  for (std::size_t i = 0; i < buckets_.size(); ++i) halved[i / 2].add(std::move(buckets_[i]));
  buckets_ = std::move(halved);
  bucket_ticks_ *= 2;
}

Json TimelineOverview::buckets_json() const {
  std::vector<std::int32_t> ticks;
  std::map<std::string, std::vector<std::int64_t>> health;
  Json marks = Json::array();
  for (const Bucket& bucket : buckets_) {
    for (const auto& [team, sum] : bucket.health) {
      std::vector<std::int64_t>& line = health[std::to_string(team)];
      line.resize(buckets_.size());
      line[ticks.size()] = sum;
    }
    ticks.push_back(bucket.tick);
    for (const auto& [kind, some] : {std::pair("death", bucket.deaths), std::pair("command", bucket.commands),
                                     std::pair("refusal", bucket.refusals)}) {
      if (some.count > 0)
        marks.push_back({{"kind", kind}, {"tick", some.tick}, {"unit", some.unit}, {"count", some.count}});
    }
  }
  return {{"ticks", ticks}, {"health", health}, {"marks", marks}};
}

}  // namespace phalanx::tools::view
