#include "mistakes/mistakes.hpp"

namespace phalanx::content::mistakes {

void Findings::judge(bool is_mistake, const Node& place, const std::string& message) {
  const sim::Origin& origin = place.origin;
  Finding& finding =
      findings_.try_emplace({origin.file ? *origin.file : "", origin.line, message}, Finding{origin})
          .first->second;
  finding.is_mistake = finding.is_mistake && is_mistake;
}

void Findings::warn(sim::Diagnostics& diagnostics) const {
  for (const auto& [key, finding] : findings_) {
    if (finding.is_mistake) diagnostics.warn(finding.origin, std::get<2>(key));
  }
}

void find_all(const CheckedContent& content, Findings& findings) {
  const Deliveries deliveries = find_deliveries(content);
  find_costly_selectors(content, findings);
  find_empty_values(content, findings);
  find_faulty_waves(content, findings);
  find_idle_conduct(content, findings);
  find_idle_components(content, deliveries, findings);
  find_idle_effect_keys(content, deliveries, findings);
  find_idle_unit_keys(content, deliveries, findings);
  find_idle_zones(content, findings);
  find_misaimed_casts(content, findings);
  find_missing_parties(content, deliveries, findings);
  find_missing_sources(content, deliveries, findings);
  find_wrong_recipients(content, deliveries, findings);
}

}  // namespace phalanx::content::mistakes
