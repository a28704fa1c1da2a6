#include "match/desync_desk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "phalanx/proto/convert.hpp"

namespace phalanx::server {
namespace {

constexpr int max_reported_cells = 64;
constexpr int max_reported_key_cells = 8;
constexpr std::size_t max_reported_name_bytes = 160;

std::string reported_name(std::string_view name) {
  return proto::valid_utf8(name.substr(0, max_reported_name_bytes));
}

std::vector<sim::Difference> reported_cells(const v1::DesyncReport& report) {
  std::vector<sim::Difference> cells;
  for (int i = 0; i < std::min(report.cells_size(), max_reported_cells); ++i) {
    const v1::WrongCell& cell = report.cells(i);
    const auto key = cell.key().begin();
    cells.push_back({.table = reported_name(cell.table()),
                     .key = {key, key + std::min(cell.key_size(), max_reported_key_cells)},
                     .column = reported_name(cell.column()),
                     .ours = cell.has_client() ? std::optional(cell.client()) : std::nullopt,
                     .theirs = cell.has_server() ? std::optional(cell.server()) : std::nullopt});
  }
  return cells;
}

}  // namespace

bool DesyncDesk::has_room_for(const Member& member) {
  const std::uint32_t most = context_->limits.max_desync_reports;
  const std::uint32_t quarter = most / 4;
  const std::uint32_t share =
      member.team == sim::Team::none ? quarter : std::max((most - quarter) / seats_, 1U);
  return kept_ < most && kept_by_team_[member.team] < share && member.desync_reports < std::max(quarter, 1U);
}

void DesyncDesk::count(sim::Team team) {
  ++kept_;
  ++kept_by_team_[team];
}

void DesyncDesk::take(Member& member, const v1::DesyncReport& report) {
  ++context_->outbox.tally.desyncs;
  if (!has_room_for(member)) return;
  count(member.team);
  ++member.desync_reports;
  v1::MatchNote note;
  note.set_desync_report(number(member.team));
  journal_->remark(note);
  context_->warn(fmt::format("{} ({}) had a desync on tick {}", client_name(member.id),
                             seat_name(member.team), report.tick()));
  waiting_.push_back({journal_->written(),
                      {.number = kept_,
                       .team = member.team,
                       .lockstep = member.encoding.lockstep,
                       .build = member.build,
                       .tick = {report.tick()},
                       .cells = reported_cells(report)}});
}

void DesyncDesk::dispatch() {
  auto next = waiting_.begin();
  for (; next != waiting_.end() && next->rests_on <= journal_->stored(); ++next) {
    context_->outbox.desyncs.push_back(std::move(next->job));
  }
  waiting_.erase(waiting_.begin(), next);
}

}  // namespace phalanx::server
