#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "admin/host.hpp"
#include "shell/crew.hpp"
#include "shell/named_matches.hpp"

namespace phalanx::server {

/// Answers the admin interface, whose threads wait here while the server's own do the work.
class FrontDesk final : public Host {
 public:
  FrontDesk(Services& services, Crew& crew) : services_(&services), crew_(&crew) {}

  /// It creates no match before this. The names must outlive it.
  void open(const MatchNames& names) { names_ = &names; }

  Creation create(MatchSpec spec) override;
  std::vector<MatchView> list() override;
  std::optional<MatchView> find(const std::string& id) override;
  Controlled control(const std::string& id, Control control) override;
  std::optional<std::filesystem::path> recording(const std::string& id) override;
  bool is_live(const std::string& id) override;
  std::vector<std::string> reasons_not_ready() override;
  std::string metrics() override;
  void log(bool is_warning, std::string_view text) override;

 private:
  Creation try_to_create(MatchSpec spec);

  Services* services_;
  Crew* crew_;
  std::atomic<const MatchNames*> names_ = nullptr;
};

}  // namespace phalanx::server
