#include "phalanx/client/session.hpp"

#include <utility>

#include "session_core.hpp"

namespace phalanx::client {

Session::Session(Options options) : core_(std::make_unique<Core>(std::move(options))) {}
Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

void Session::receive(std::string_view bytes) { core_->receive(bytes); }
void Session::disconnect(std::string why) { core_->disconnect(std::move(why)); }
std::string Session::take_output() { return core_->take_output(); }
std::optional<Notice> Session::next() { return core_->next(); }
sim::Result<std::uint64_t> Session::send(const sim::Command& command) { return core_->send(command); }
const Status& Session::status() const { return core_->status(); }
const sim::Catalog& Session::catalog() const { return core_->catalog(); }
const sim::State& Session::state() const { return core_->state(); }

}  // namespace phalanx::client
