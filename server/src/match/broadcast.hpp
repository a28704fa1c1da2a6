#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "match/audience.hpp"
#include "match/field.hpp"

namespace phalanx::server {

/// Sends the ticks. Each message is encoded once for all who get it in that form.
///
/// Those who ask for one lower rate share a *stride*, which ends on each multiple of its length. One who
/// joins in the middle of a stride gets every tick until its end.
class Broadcast {
 public:
  Broadcast(const Context& context, Audience& audience, const Field& field)
      : context_(&context), audience_(&audience), field_(&field) {}

  /// Takes the tick that the field has just run.
  void send(const TickContent& content);
  /// For a match that stops ticking, so that everybody has its last tick.
  void cut_strides_short();

 private:
  /// All that has happened since `base`.
  struct Stride {
    sim::Tick base;
    proto::DeltaEncoder deltas;
    std::string commands;
    std::vector<sim::Event> events;
  };

  void send_to(Member& member, TickPacker& packer, sim::Tick base);
  /// False if nobody has that rate any more.
  bool finish(std::int32_t length, Stride& stride);
  void fall_in(Member& member);

  const Context* context_;
  Audience* audience_;
  const Field* field_;
  /// By their length in ticks.
  std::map<std::int32_t, Stride> strides_;
};

}  // namespace phalanx::server
