#include "shell/worker_pool.hpp"

#include <algorithm>

namespace phalanx::server {

WorkerPool::WorkerPool(std::size_t threads, double max_busy_share,
                       const MatchRunner::Dependencies& for_runners)
    : max_busy_share_(max_busy_share), matches_(&for_runners.matches) {
  while (workers_.size() < threads) workers_.push_back(std::make_unique<Worker>(for_runners));
}

WorkerPool::Reservation WorkerPool::reserve(double work, bool must) {
  const std::scoped_lock lock(choosing_);
  Worker& worker = **std::ranges::min_element(workers_, {}, [&](const std::unique_ptr<Worker>& each) {
    return each->is_empty() ? 0 : each->load().expected_share(work);
  });
  if (!must && !has_room(worker, work)) return {nullptr, Cancel{}};
  worker.promise(work);
  return {&worker, Cancel{work}};
}

void WorkerPool::launch(Reservation reservation, Match match, std::unique_ptr<File> recording,
                        bool is_durable) {
  const MatchView view = match.view();
  const double work = reservation.get_deleter().work;
  const MatchHandle handle{reservation.release(), ++serials_};
  const MatchRegistry::State state =
      is_durable ? MatchRegistry::State::durable : MatchRegistry::State::not_durable;
  matches_->add(view.id, {state, handle, view.fingerprint, view.units}, [&] {
    handle.worker->adopt(handle.serial,
                         {view.id, std::move(match), std::move(recording), view.units, work, is_durable});
  });
}

// Readiness cannot know the next match, so it asks about a middling one.
bool WorkerPool::is_overloaded() const {
  const double work = LoadEstimate::work_of_match(1000, 30);
  return std::ranges::none_of(workers_,
                              [&](const std::unique_ptr<Worker>& each) { return has_room(*each, work); });
}

double WorkerPool::busy_share() const {
  double sum = 0;
  for (const std::unique_ptr<Worker>& worker : workers_) sum += worker->load().busy_share();
  return sum / static_cast<double>(workers_.size());
}

bool WorkerPool::has_room(const Worker& worker, double work) const {
  return max_busy_share_ >= 1 || worker.is_empty() || worker.load().expected_share(work) <= max_busy_share_;
}

}  // namespace phalanx::server
