#include "stretch.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <utility>

#include "named_column.hpp"
#include "phalanx/content/printable.hpp"
#include "timeline_overview.hpp"

namespace phalanx::tools::view {
namespace {

void put_number(std::string& out, std::int32_t number) {
  namespace pb = google::protobuf;
  std::array<std::uint8_t, 5> bytes{};
  const std::uint8_t* end = pb::io::CodedOutputStream::WriteVarint32ToArray(
      pb::internal::WireFormatLite::ZigZagEncode32(number), bytes.data());
  for (const std::uint8_t* byte = bytes.data(); byte != end; ++byte) out += static_cast<char>(*byte);
}

void put_delta(std::string& out, const v1::Delta& delta) {
  for (const v1::TableDelta& table : delta.tables()) {
    put_number(out, static_cast<std::int32_t>(table.table()));
    put_number(out, 3 * table.predicted_size());
    for (const v1::Prediction& prediction : table.predicted()) {
      for (const std::int32_t number :
           {static_cast<std::int32_t>(prediction.column()), prediction.before(), prediction.after()})
        put_number(out, number);
    }
    for (const auto* list : {&table.removed(), &table.changed().places(), &table.changed().amounts(),
                             &table.inserted(), &table.filled().places(), &table.filled().amounts()}) {
      put_number(out, list->size());
      for (const std::int32_t number : *list) put_number(out, number);
    }
  }
}

void put_event(std::string& out, std::int32_t tick, const sim::Event& event) {
  const std::array<std::int32_t, event_fields.size()> fields{tick,
                                                             sim::number(event.kind),
                                                             sim::number(event.cause),
                                                             sim::number(event.source),
                                                             sim::number(event.target),
                                                             sim::number(event.effect),
                                                             sim::number(event.effect_uid),
                                                             event.subject,
                                                             event.amount.raw,
                                                             event.raw.raw,
                                                             event.reacted.raw,
                                                             event.absorbed.raw};
  for (const std::int32_t field : fields) put_number(out, field);
}

Json command_json(std::int32_t tick, const proto::RecordedCommand& recorded) {
  const sim::Command& command = recorded.command;
  Json units = Json::array();
  for (const sim::UnitId unit : command.units) units.push_back(sim::number(unit));
  return {{"tick", tick},
          {"kind", sim::number(command.kind)},
          {"sender", sim::number(command.from_seat())},
          {"unit", sim::number(command.unit)},
          {"units", units},
          {"queue", command.queue},
          {"target", sim::number(command.target)},
          {"subject", command.subject},
          {"x", command.point.x.raw},
          {"y", command.point.y.raw},
          {"verdict", sim::number(recorded.verdict)}};
}

/// A game's own bytes need not be text, and then each of them counts.
std::string payload_text(const std::string& payload) {
  if (content::printable(payload) == payload) return payload;
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text = "bytes";
  for (const char each : payload) {
    const auto byte = static_cast<unsigned char>(each);
    text += {' ', digits[byte / 16], digits[byte % 16]};
  }
  return text;
}

}  // namespace

std::int32_t stretch_ticks_for(const sim::State& state) {
  constexpr std::size_t unit_ticks = 200'000;
  const std::size_t units = std::max<std::size_t>(state.column("units", "id").size(), 1);
  return static_cast<std::int32_t>(std::clamp<std::size_t>(unit_ticks / units, 8, 300));
}

std::string stretch_folder(sim::Team team) {
  return team == sim::Team::none ? "stretch/" : "team/" + std::to_string(number(team)) + "/stretch/";
}

void StretchWriter::add(const proto::Playback& playback) {
  seen_.take(playback);
  tick_ = seen_.tick().count;
  hashes_.push_back(sim::hash_text(seen_.hash()));
  add_delta(seen_.state());
  add_spans(seen_.state());
  if (seen_.team() != sim::Team::none) {
    add_the_met(seen_.state());
    add_health(seen_.state());
  }
  for (const sim::Event& event : seen_.events()) put_event(events_, tick_, event);
  for (const proto::RecordedCommand& command : seen_.commands()) {
    if (command.command.kind != sim::CommandKind::salt) commands_.push_back(command_json(tick_, command));
  }
}

void StretchWriter::add_delta(const sim::State& state) {
  const std::size_t before = deltas_.size();
  if (encoder_) {
    put_delta(deltas_, proto::parse_own_delta(encoder_->advance(state)));
  } else {
    put_delta(deltas_, proto::make_snapshot(state));
    encoder_.emplace(state);
  }
  delta_bytes_.push_back(deltas_.size() - before);
}

void StretchWriter::add_the_met(const sim::State& state) {
  const std::span<const sim::Cell> ids = state.column("roster", "id");
  const NamedColumn types(state, "roster", "type");
  const NamedColumn teams(state, "roster", "team");
  const sim::Cell last = met_.empty() ? 0 : met_.back().front();
  for (auto row = static_cast<std::size_t>(std::ranges::upper_bound(ids, last) - ids.begin());
       row < ids.size(); ++row)
    met_.push_back({ids[row], types[row], teams[row], true_unit_id(state, ids[row])});
}

void StretchWriter::add_health(const sim::State& state) {
  for (const auto& [team, sum] : health_by_team(state)) {
    std::vector<std::int64_t>& line = health_[std::to_string(team)];
    line.resize(hashes_.size());
    line.back() = sum;
  }
}

// Both lists are in the order of the table's key, so one pass pairs them.
void StretchWriter::add_spans(const sim::State& state) {
  const auto column = [&](std::size_t field) { return NamedColumn(state, "effects", span_fields.at(field)); };
  const std::array columns{column(0), column(1), column(2), column(3), column(4), column(5)};
  const auto key = [](const OpenSpan& span) { return std::tuple(span[0], span[1], span[2]); };

  std::vector<OpenSpan> held(columns[0].rows());
  auto open = open_spans_.begin();
  for (std::size_t row = 0; row < held.size(); ++row) {
    OpenSpan& span = held[row];
    std::ranges::transform(columns, span.begin(), [&](const NamedColumn& cells) { return cells[row]; });
    span.back() = tick_;
    for (; open != open_spans_.end() && key(*open) <= key(span); ++open) {
      if (std::equal(span.begin(), span.end() - 1, open->begin())) {
        span.back() = open->back();
      } else {
        close_span(*open, tick_ - 1);
      }
    }
  }
  for (; open != open_spans_.end(); ++open) close_span(*open, tick_ - 1);
  open_spans_ = std::move(held);
}

void StretchWriter::close_span(const OpenSpan& span, std::int32_t last) {
  for (const sim::Cell field : span) put_number(spans_, field);
  put_number(spans_, last);
}

std::string StretchWriter::finish(std::span<const proto::SeatMessage> messages) && {
  Json said = Json::array();
  for (const proto::SeatMessage& message : messages) {
    if (message.tick.count > tick_ || message.tick.count <= tick_ - std::ssize(hashes_)) continue;
    if (!seen_.hears(message)) continue;
    said.push_back({{"tick", message.tick.count},
                    {"seat", sim::number(message.seat)},
                    {"text", payload_text(message.payload)},
                    {"toAll", message.to_all}});
  }
  for (const OpenSpan& span : open_spans_) close_span(span, tick_);
  const std::string head = json_text({{"last", tick_},
                                      {"hashes", hashes_},
                                      {"commands", commands_},
                                      {"said", said},
                                      {"met", met_},
                                      {"health", health_},
                                      {"deltaBytes", delta_bytes_},
                                      {"eventBytes", events_.size()},
                                      {"spanBytes", spans_.size()}});
  std::string out;
  put_number(out, static_cast<std::int32_t>(head.size()));
  out.append(head).append(deltas_).append(events_).append(spans_);
  return out;
}

}  // namespace phalanx::tools::view
