#include "components/built_in.hpp"

#include "components/aura.hpp"
#include "components/control.hpp"
#include "components/enhance.hpp"
#include "components/evade.hpp"
#include "components/forced_target.hpp"
#include "components/immunity.hpp"
#include "components/interceptors.hpp"
#include "components/metabolism.hpp"
#include "components/modifier.hpp"
#include "components/offset.hpp"
#include "components/periodic.hpp"
#include "components/periodic_rate.hpp"
#include "components/segmented_damage.hpp"
#include "components/shield.hpp"
#include "components/trigger.hpp"
#include "components/work.hpp"

namespace phalanx::sim {

void add_built_ins(Registry& registry) {
  using namespace components;
  registry.add_component<Aura>("aura");
  registry.add_component<ControlFlags>("control");
  registry.add_component<Evade>("evade");
  registry.add_component<ForcedTarget>("forced_target");
  registry.add_component<Immunity>("immunity");
  registry.add_component<Modifier>("modifier");
  registry.add_component<Periodic>("periodic");
  registry.add_component<PeriodicDamage>("periodic_damage");
  registry.add_component<PeriodicHeal>("periodic_heal");
  registry.add_component<PreApply>("pre_apply");
  registry.add_component<PreDamage>("pre_damage");
  registry.add_component<PreHeal>("pre_heal");
  registry.add_component<SegmentedDamage>("segmented_damage");
  registry.add_component<Shield>("shield");
  registry.add_component<Trigger>("trigger");
  registry.add_component("work", make_work);
  registry.add_work_function<Enhance>(0, "enhance");
  registry.add_work_function<Offset>(1, "offset");
  registry.add_work_function<Metabolism>(2, "metabolism");
}

}  // namespace phalanx::sim
