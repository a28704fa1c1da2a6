#include "load/crowd.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

#include "load/mirror_client.hpp"
#include "load/pest.hpp"

namespace phalanx::tools::load {

class Crowd::Loop {
 public:
  Loop(std::uint16_t port, std::size_t stalled, std::size_t garbage) {
    venue_.port = port;
    for (std::size_t i = 0; i < stalled + garbage; ++i)
      pests_.emplace_back(venue_, i < stalled ? Pest::Kind::stalled : Pest::Kind::garbage);
    running_ = std::async(std::launch::async, [this] { run(); });
  }
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop() { is_stopping_ = true; }

  void play(Tickets tickets) {
    const std::scoped_lock lock(mutex_);
    arrivals_.push_back(std::move(tickets));
  }

  CrowdNews news() {
    if (running_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) running_.get();
    const std::scoped_lock lock(mutex_);
    return std::exchange(published_, {published_.tally});
  }

 private:
  struct Party {
    std::string match;
    std::list<MirrorClient> clients;
  };

  /// It sleeps between rounds and not on its sockets, for waking a reader on the same machine would be
  /// counted as the server's work.
  void run() {
    while (!is_stopping_) {
      const auto now = std::chrono::steady_clock::now();
      trade();
      attend(now);
      venue_.io.restart();
      // Under a load that never lets up, timers must still get their turn.
      const auto deadline = now + std::chrono::milliseconds(100);
      while (venue_.io.poll_one() > 0 && std::chrono::steady_clock::now() < deadline) continue;
      std::this_thread::sleep_until(now + std::chrono::milliseconds(10));
    }
  }

  void trade() {
    const std::scoped_lock lock(mutex_);
    for (const Tickets& tickets : std::exchange(arrivals_, {})) {
      Party& party = parties_.emplace_back(Party{tickets.match});
      for (const std::string& token : tickets.tokens)
        party.clients.emplace_back(venue_, tickets.match, token);
      venue_.spectator_token = tickets.spectator_token;
    }
    CrowdNews fresh = std::exchange(venue_.news, {venue_.news.tally});
    published_.tally = fresh.tally;
    std::ranges::move(fresh.vacated, std::back_inserter(published_.vacated));
    std::ranges::move(fresh.troubles, std::back_inserter(published_.troubles));
  }

  void attend(client::Time now) {
    for (Pest& pest : pests_) pest.attend(now);
    for (auto party = parties_.begin(); party != parties_.end();) {
      for (MirrorClient& client : party->clients) client.attend(now);
      if (!std::ranges::all_of(party->clients, &MirrorClient::is_finished)) {
        ++party;
        continue;
      }
      if (std::ranges::all_of(party->clients, &MirrorClient::saw_the_end))
        ++venue_.news.tally.matches_finished;
      venue_.news.vacated.push_back(party->match);
      party = parties_.erase(party);
    }
  }

  Venue venue_;
  std::list<Party> parties_;
  std::deque<Pest> pests_;

  std::mutex mutex_;
  std::vector<Tickets> arrivals_;
  CrowdNews published_;
  std::atomic<bool> is_stopping_ = false;
  /// Last, so that the thread is joined before anything else goes.
  std::future<void> running_;
};

Crowd::Crowd(std::uint16_t port, std::size_t stalled, std::size_t garbage)
    : loop_(std::make_unique<Loop>(port, stalled, garbage)) {}
Crowd::~Crowd() = default;

void Crowd::play(Tickets tickets) { loop_->play(std::move(tickets)); }
CrowdNews Crowd::news() { return loop_->news(); }

}  // namespace phalanx::tools::load
