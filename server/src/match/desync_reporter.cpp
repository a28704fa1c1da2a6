#include "match/desync_reporter.hpp"

#include <algorithm>
#include <utility>

#include "match/words.hpp"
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

bool DesyncReporter::has_room_for(const Client& client) {
  const std::uint32_t most = context_->limits.max_desync_reports;
  const std::uint32_t quarter = most / 4;
  const std::uint32_t share =
      client.seat == sim::SeatId::none ? quarter : std::max((most - quarter) / seats_, 1U);
  return kept_ < most && kept_by_seat_[client.seat] < share && client.desync_reports < std::max(quarter, 1U);
}

void DesyncReporter::count(sim::SeatId seat) {
  ++kept_;
  ++kept_by_seat_[seat];
}

void DesyncReporter::take(Client& client, const v1::DesyncReport& report) {
  ++context_->outbox.counts.desyncs;
  if (!has_room_for(client)) return;
  count(client.seat);
  ++client.desync_reports;
  journal_->note_without_commit(make_note(&v1::MatchNote::set_desync_report, number(client.seat)));
  context_->warn(fill_in("{} ({}) had a desync on tick {}", client_name(client.id), seat_name(client.seat),
                         report.tick()));
  waiting_.push_back({journal_->written(),
                      {.number = kept_,
                       .team = client.team,
                       .seat = client.seat,
                       .lockstep = client.encoding.lockstep,
                       .build = client.build,
                       .tick = {report.tick()},
                       .cells = reported_cells(report),
                       .view = client.view}});
}

void DesyncReporter::dispatch() {
  auto next = waiting_.begin();
  for (; next != waiting_.end() && next->waits_for <= journal_->stored(); ++next) {
    context_->outbox.desyncs.push_back(std::move(next->job));
  }
  waiting_.erase(waiting_.begin(), next);
}

}  // namespace phalanx::server
