#include "phalanx/client/session.hpp"

#include <utility>

#include "session_core.hpp"

namespace phalanx::client {

Session::Session(Options options) : core_(std::make_unique<Core>(std::move(options))) {}
Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

std::optional<Notice> Session::next(Time now) { return core_->next(now); }
std::optional<Time> Session::wake_at() const { return core_->connection().wake_at(); }
std::string Session::take_output() { return core_->connection().take_output(); }
Request Session::take_request() { return core_->connection().take_request(); }
const Destination& Session::destination() const { return core_->connection().destination(); }

void Session::connected() { core_->connected(); }
void Session::receive(std::string_view bytes) { core_->receive(bytes); }
void Session::disconnect(std::string why) { core_->connection().disconnect(std::move(why)); }

sim::Result<std::uint64_t> Session::send(const sim::Command& command) { return core_->send(command); }
sim::Result<> Session::place(std::span<const PlacedUnit> units) { return core_->place(units, false); }
sim::Result<> Session::ready() { return core_->place({}, true); }
sim::Result<> Session::surrender() { return core_->surrender(); }
sim::Result<> Session::say(std::string_view payload, bool to_all) { return core_->say(payload, to_all); }
sim::Result<> Session::ask_options(sim::UnitId unit) { return core_->ask_options(unit); }
void Session::leave() { core_->leave(); }
void Session::set_token(std::string token) { core_->set_token(std::move(token)); }

const Status& Session::status() const { return core_->status(); }
const sim::Catalog& Session::catalog() const { return core_->tracker().catalog(); }
const sim::Facts& Session::facts() const { return core_->facts(); }
std::vector<Seat> Session::seats() const { return core_->seats(); }
const sim::Node& Session::meta() const { return core_->meta(); }
const Deploying* Session::deployment() const { return core_->placements().latest(); }
const sim::State& Session::state() const { return core_->tracker().state(); }
std::uint64_t Session::state_generation() const { return core_->tracker().generation(); }

}  // namespace phalanx::client
