#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "shell/crew.hpp"

namespace phalanx::server {

/// Takes over the matches that have a marker and no owner: at the start, and whenever another process on
/// the folder gives one up or dies.
class Resumer {
 public:
  Resumer(Services& services, Crew& crew) : services_(&services), crew_(&crew) {}

  /// Claims these ids, so that their clients are told to try again until they run.
  void expect(const std::vector<std::string>& ids);
  /// Before the first `poll`: what to begin if a crash came before this match had been created.
  void fall_back_on(MatchSpec spec);
  /// Starts a round in the background, if one is due.
  void poll(Time now);

 private:
  enum class Outcome : std::uint8_t { launched, try_later, finished, never_created };

  void look_around();
  void attempt(const std::string& id);
  Outcome take_over(const std::string& id);
  Outcome resume(const std::string& id, JournalFile journal);
  Outcome give_up(const std::string& id, MatchResult lost);
  Outcome clear_away(const std::string& id);
  Outcome postpone(const std::string& id, const std::string& why);
  std::optional<MatchSpec> take_fallback(const std::string& id);

  Services* services_;
  Crew* crew_;
  Time next_round_;
  /// Rounds never overlap, so these need no lock.
  Time next_listing_;
  std::vector<std::string> expected_;
  std::mutex fallbacks_mutex_;
  std::map<std::string, MatchSpec> fallbacks_;
};

}  // namespace phalanx::server
