#pragma once

#include <boost/intrusive/set.hpp>

#include "phalanx/server/outbox.hpp"

namespace phalanx::server {

class MatchRunner;

/// When a match next has something to do. It lies within its runner, so booking it takes no memory and no
/// search for the match.
struct Appointment
    : boost::intrusive::set_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
  explicit Appointment(MatchRunner& owner) : runner(&owner) {}

  MatchRunner* runner;
  /// It holds only while the appointment is linked into a schedule.
  Time due;
  /// Other matches do not wait for a slow tick before they flush.
  bool was_slow = false;

  friend bool operator<(const Appointment& a, const Appointment& b) { return a.due < b.due; }
};

/// The earliest comes first.
using Schedule = boost::intrusive::multiset<Appointment, boost::intrusive::constant_time_size<false>>;

}  // namespace phalanx::server
