#pragma once

#include <map>
#include <string>
#include <tuple>

#include "mistakes/content.hpp"
#include "mistakes/delivery.hpp"

/// Finds content that loads, and cannot be what its author meant.
namespace phalanx::content::mistakes {

/// Scenarios share rules, and what is idle in one may act in another. So a mistake is reported only if no
/// scenario clears it.
class Findings {
 public:
  void add(const Node& place, const std::string& message) { judge(true, place, message); }
  /// The same place and message with `is_mistake` false clears it.
  void judge(bool is_mistake, const Node& place, const std::string& message);
  void warn(sim::Diagnostics& diagnostics) const;

 private:
  struct Finding {
    sim::Origin origin;
    bool is_mistake = true;
  };

  /// By file, line and message.
  std::map<std::tuple<std::string, std::int32_t, std::string>, Finding> findings_;
};

void find_all(const CheckedContent& content, Findings& findings);

void find_costly_selectors(const CheckedContent& content, Findings& findings);
void find_empty_values(const CheckedContent& content, Findings& findings);
void find_faulty_waves(const CheckedContent& content, Findings& findings);
void find_idle_conduct(const CheckedContent& content, Findings& findings);
void find_idle_components(const CheckedContent& content, const Deliveries& deliveries, Findings& findings);
void find_idle_effect_keys(const CheckedContent& content, const Deliveries& deliveries, Findings& findings);
void find_idle_unit_keys(const CheckedContent& content, const Deliveries& deliveries, Findings& findings);
void find_idle_zones(const CheckedContent& content, Findings& findings);
void find_misaimed_casts(const CheckedContent& content, Findings& findings);
void find_missing_parties(const CheckedContent& content, const Deliveries& deliveries, Findings& findings);
void find_missing_sources(const CheckedContent& content, const Deliveries& deliveries, Findings& findings);
void find_wrong_recipients(const CheckedContent& content, const Deliveries& deliveries, Findings& findings);

}  // namespace phalanx::content::mistakes
