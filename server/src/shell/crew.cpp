#include "shell/crew.hpp"

#include <algorithm>

namespace phalanx::server {

Crew::Crew(Services& services) : services_(&services) {
  while (workers_.size() < services.options.threads) workers_.push_back(std::make_unique<Worker>(services));
}

Crew::Berth Crew::reserve(double work, bool must) {
  const std::scoped_lock lock(choosing_);
  Worker& worker = **std::ranges::min_element(workers_, {}, [&](const std::unique_ptr<Worker>& each) {
    return each->is_empty() ? 0 : each->load().expected_share(work);
  });
  if (!must && !has_room(worker, work)) return {nullptr, Withdraw{}};
  worker.promise(work);
  return {&worker, Withdraw{work}};
}

void Crew::launch(Berth berth, Match match, JournalFile journal, bool is_safe) {
  const MatchView view = match.view();
  const double work = berth.get_deleter().work;
  const Place place{berth.release(), ++serials_};
  const Directory::State state = is_safe ? Directory::State::safe : Directory::State::unsafe;
  services_->directory.place(view.id, {state, place, view.fingerprint, view.units}, [&] {
    place.worker->adopt(place.serial,
                        {view.id, std::move(match), std::move(journal), view.units, work, is_safe});
  });
}

// Readiness cannot know the next match, so it asks about a middling one.
bool Crew::is_overloaded() const {
  const double work = Load::work_of_match(1000, 30);
  return std::ranges::none_of(workers_,
                              [&](const std::unique_ptr<Worker>& each) { return has_room(*each, work); });
}

double Crew::busy_share() const {
  double sum = 0;
  for (const std::unique_ptr<Worker>& worker : workers_) sum += worker->load().busy_share();
  return sum / static_cast<double>(workers_.size());
}

bool Crew::has_room(const Worker& worker, double work) const {
  const double most = services_->options.capacity.max_busy_share;
  return most >= 1 || worker.is_empty() || worker.load().expected_share(work) <= most;
}

}  // namespace phalanx::server
