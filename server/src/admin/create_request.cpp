#include "admin/create_request.hpp"

#include <charconv>
#include <random>
#include <utility>

#include "admin/body.hpp"
#include "phalanx/sim/keys.hpp"
#include "phalanx/sim/limits.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::server {
namespace {

constexpr std::int32_t max_awaited_clients = 1024;
constexpr std::size_t max_match_meta_bytes = 16'384;
constexpr sim::Fixed max_match_speed = sim::Fixed::whole(1'000'000);

/// Text serves too, since many JSON libraries round a number past 2^53.
std::uint64_t read_seed(const sim::Field& field) {
  const std::string digits =
      field.is(sim::Node::Kind::integer) ? std::to_string(field.node()->number) : field.node()->text;
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), seed);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    field.error("must be a whole number from 0 to 2^64 - 1, or its digits as text");
  }
  return seed;
}

sim::Node seed_node(std::uint64_t seed) { return sim::Node::make_integer(static_cast<std::int64_t>(seed)); }

std::uint64_t random_seed() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

MatchPolicy read_policy(const sim::Field& table, MatchPolicy policy) {
  sim::Keys keys(table, "the policy");
  if (const sim::Field clients = keys.optional("wait_for_clients")) {
    policy.wait_for_clients = clients.integer(0, max_awaited_clients, 0);
  }
  if (const sim::Field field = keys.optional("speed")) {
    const sim::Fixed speed = field.amount(sim::Fixed::whole(1));
    if (speed <= sim::Fixed{} || speed > max_match_speed) {
      field.error("must be from 0.001 to " + to_string(max_match_speed));
    }
    policy.speed = static_cast<double>(speed.raw) / sim::Fixed::scale;
  }
  const auto read_seconds = [&](std::string_view key, std::chrono::milliseconds& time) {
    if (const sim::Field seconds = keys.optional(key)) time = std::chrono::milliseconds(seconds.size().raw);
  };
  read_seconds("start_within_seconds", policy.start_within);
  read_seconds("abandon_after_seconds", policy.abandon_after);
  read_seconds("turn_time_seconds", policy.turn_time);
  read_seconds("stand_in_after_seconds", policy.stand_in_after);
  read_seconds("spectator_delay_seconds", policy.spectator_delay);
  keys.reject_unknown();
  return policy;
}

}  // namespace

sim::Node read_meta(const sim::Field& field, std::size_t max_bytes) {
  if (!field) return {};
  if (!field.is(sim::Node::Kind::table)) {
    field.error("must be an object");
    return {};
  }
  const std::size_t bytes = sim::encode(*field.node()).size();
  if (bytes <= max_bytes) return *field.node();
  field.error("takes " + std::to_string(bytes) + " bytes, and may take " + std::to_string(max_bytes));
  return {};
}

sim::Result<CreateRequest> read_create_request(sim::Node body, const MatchPolicy& defaults) {
  sim::Diagnostics found;
  sim::Keys keys(sim::Field(&body, "", found), "the request");
  const sim::Field id = keys.required("id");
  CreateRequest request{.id = id.text(),
                        .scenario = keys.required("scenario").text(),
                        .policy = read_policy(keys.optional("policy"), defaults)};
  if (id.is(sim::Node::Kind::text) && !is_valid_match_id(request.id)) id.error(name_rule);
  if (const sim::Field seed = keys.optional("seed")) request.seed = read_seed(seed);
  if (const sim::Field ticks = keys.optional("ticks"))
    request.ticks = ticks.integer(0, sim::limits::max_ticks, 0);
  if (const sim::Field rosters = keys.optional("rosters")) request.rosters = *rosters.node();
  if (const sim::Field seats = keys.optional("seats")) request.seats = *seats.node();
  request.meta = read_meta(keys.optional("meta"), max_match_meta_bytes);
  keys.reject_unknown();
  if (found.errors() > 0) return describe_errors(found);

  if (request.seed) body.set("seed", seed_node(*request.seed));
  request.fingerprint = sim::hash_bytes(sim::encode(body));
  return request;
}

sim::Result<MatchSpec> make_spec(const CreateRequest& request, content::Scenario scenario) {
  MatchSpec spec{request.id, std::move(scenario), request.policy, {}, request.fingerprint};
  spec.meta = request.meta;
  spec.scenario.expectations.clear();
  sim::Node& document = spec.scenario.setup_document;
  document.set("seed", seed_node(request.seed ? *request.seed : random_seed()));
  if (request.ticks) document.set("ticks", sim::Node::make_integer(*request.ticks));

  sim::Diagnostics found;
  if (request.seats) apply_seats(sim::Field(&*request.seats, "seats", found), spec);
  if (request.rosters) apply_rosters(sim::Field(&*request.rosters, "rosters", found), spec);
  if (found.errors() == 0) spec.scenario.setup = sim::read_setup(document, *spec.scenario.rules, found);
  if (found.errors() > 0) return describe_errors(found);
  return spec;
}

}  // namespace phalanx::server
