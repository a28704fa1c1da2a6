#include "shell/front_desk.hpp"

#include <algorithm>
#include <future>
#include <iterator>
#include <utility>

#include "shell/founding.hpp"

namespace phalanx::server {
namespace {

constexpr std::chrono::seconds longest_admin_wait{4};
constexpr std::size_t most_creations = 64;

/// Runs `question` on a worker's thread.
template <class Question>
auto ask_worker(Worker& worker, Question question) {
  std::packaged_task<decltype(question())()> task(std::move(question));
  auto answer = task.get_future();
  asio::post(worker.io(), [task = std::move(task)]() mutable { task(); });
  return answer;
}

template <class Value>
bool comes_by(const std::future<Value>& answer, Time deadline) {
  return answer.wait_until(deadline) == std::future_status::ready;
}

Creation not_yet_stored() {
  return {Creation::Kind::disk_trouble, "the match is not on the disk yet; repeat the request"};
}

/// Empty for what is no refusal.
std::string_view refusal_name(Creation::Kind kind) {
  switch (kind) {
    case Creation::Kind::id_taken: return "id_taken";
    case Creation::Kind::too_many_units: return "too_many_units";
    case Creation::Kind::too_many_matches: return "too_many_matches";
    case Creation::Kind::overloaded: return "overloaded";
    case Creation::Kind::draining: return "draining";
    case Creation::Kind::disk_trouble: return "disk_trouble";
    default: return {};
  }
}

}  // namespace

Creation FrontDesk::create(MatchSpec spec) {
  Creation creation = try_to_create(std::move(spec));
  if (const std::string_view name = refusal_name(creation.kind); !name.empty()) {
    services_->metrics.count_refusal(name);
  }
  return creation;
}

Creation FrontDesk::try_to_create(MatchSpec spec) {
  const std::string id = spec.id;
  if (!is_valid_match_id(id)) return {Creation::Kind::failed, "that is no match id"};
  const MatchNames* names = names_;
  if (names == nullptr) return {Creation::Kind::overloaded, "the server is starting"};
  if (std::ranges::any_of(*names, [&](const auto& named) { return is_kept_for(id, named.first); }))
    return {Creation::Kind::id_taken, "this id is kept for a scenario that is being served"};
  const Time deadline = real_time() + longest_admin_wait;
  if (const auto known = services_->directory.claim(id, deadline)) {
    if (known->state == Directory::State::safe)
      return compare_fingerprints(known->fingerprint, spec.fingerprint);
    return known->state == Directory::State::unsafe ? not_yet_stored() : held_elsewhere();
  }
  std::packaged_task<Creation()> task([services = services_, crew = crew_, spec = std::move(spec)]() mutable {
    return found_match(std::move(spec), Founder::backend, *services, *crew);
  });
  std::future<Creation> answer = task.get_future();
  if (!services_->creations.add_below(most_creations, std::move(task))) {
    services_->directory.release(id);
    return {Creation::Kind::overloaded, "too many matches are being created"};
  }
  if (!comes_by(answer, deadline)) return not_yet_stored();
  Creation creation = answer.get();
  if (creation.kind != Creation::Kind::created) return creation;
  const auto entry = services_->directory.find(id, deadline);
  return entry && entry->state == Directory::State::unsafe ? not_yet_stored() : creation;
}

std::vector<MatchView> FrontDesk::list() {
  const Time deadline = real_time() + longest_admin_wait;
  std::vector<std::future<std::vector<MatchView>>> answers;
  for (const std::unique_ptr<Worker>& worker : crew_->workers()) {
    answers.push_back(ask_worker(*worker, [asked = worker.get()] { return asked->views(); }));
  }
  std::vector<MatchView> views;
  for (auto& answer : answers) {
    if (comes_by(answer, deadline)) std::ranges::move(answer.get(), std::back_inserter(views));
  }
  std::ranges::sort(views, {}, &MatchView::id);
  return views;
}

std::optional<MatchView> FrontDesk::find(const std::string& id) {
  const auto entry = services_->directory.find(id, real_time() + longest_admin_wait);
  if (!entry || entry->place.worker == nullptr) return std::nullopt;
  auto answer = ask_worker(*entry->place.worker, [place = entry->place] {
    const Runner* runner = place.worker->find(place.serial);
    return runner != nullptr ? std::optional(runner->view()) : std::nullopt;
  });
  return comes_by(answer, real_time() + longest_admin_wait) ? answer.get() : std::nullopt;
}

Controlled FrontDesk::control(const std::string& id, Control control) {
  const Time deadline = real_time() + longest_admin_wait;
  const auto entry = services_->directory.find(id, deadline);
  if (!entry || entry->state == Directory::State::elsewhere) return Controlled::no_such_match;
  if (entry->state != Directory::State::safe) return Controlled::disk_trouble;
  const auto promise = std::make_shared<std::promise<Controlled>>();
  std::future<Controlled> answer = promise->get_future();
  asio::post(entry->place.worker->io(), [place = entry->place, control, promise] {
    if (Runner* runner = place.worker->find(place.serial)) {
      runner->control(control, promise);
    } else {
      promise->set_value(Controlled::no_such_match);
    }
  });
  return comes_by(answer, deadline) ? answer.get() : Controlled::disk_trouble;
}

std::optional<std::filesystem::path> FrontDesk::recording(const std::string& id) {
  if (!is_valid_match_id(id) || !services_->has_recording(id)) return std::nullopt;
  return services_->recording_of(id);
}

bool FrontDesk::is_live(const std::string& id) { return is_valid_match_id(id) && services_->has_marker(id); }

std::vector<std::string> FrontDesk::reasons_not_ready() {
  std::vector<std::string> reasons;
  if (names_ == nullptr) reasons.emplace_back("starting");
  if (services_->stage != Stage::serving) reasons.emplace_back("draining");
  if (crew_->is_overloaded()) reasons.emplace_back("overloaded");
  const Directory::Totals totals = services_->directory.totals();
  const Capacity& capacity = services_->options.capacity;
  if (totals.matches >= capacity.max_matches || totals.units >= capacity.max_units) {
    reasons.emplace_back("too_many_matches");
  }
  if (const auto trouble = services_->disk_watch.trouble()) reasons.push_back(trouble->name);
  return reasons;
}

std::string FrontDesk::metrics() {
  const Directory::Totals totals = services_->directory.totals();
  return services_->metrics.text({totals.matches, totals.units, services_->census.connections(),
                                  crew_->busy_share(), services_->disk_watch.trouble().has_value()});
}

// Its warnings are mostly about requests, which anyone who reaches the port can send.
void FrontDesk::log(bool is_warning, std::string_view text) {
  services_->log.write_rationed(is_warning ? Log::Source::strangers : Log::Source::clients,
                                is_warning ? LogLevel::warning : LogLevel::info, {}, text);
}

}  // namespace phalanx::server
