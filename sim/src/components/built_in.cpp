#include "components/aura.hpp"
#include "components/control.hpp"
#include "components/convert.hpp"
#include "components/enhance.hpp"
#include "components/evade.hpp"
#include "components/forced_target.hpp"
#include "components/forced_walk.hpp"
#include "components/immunity.hpp"
#include "components/interceptors.hpp"
#include "components/metabolism.hpp"
#include "components/modifier.hpp"
#include "components/offset.hpp"
#include "components/periodic.hpp"
#include "components/periodic_rate.hpp"
#include "components/segmented_damage.hpp"
#include "components/shield.hpp"
#include "components/transform.hpp"
#include "components/trigger.hpp"
#include "components/work.hpp"

namespace phalanx::sim {

Registry::Registry() {
  using namespace components;
  add_component<Aura>("aura");
  add_component<ControlFlags>("control");
  add_component<Convert>("convert");
  add_component<Evade>("evade");
  add_component<ForcedTarget>("forced_target");
  add_component<ForcedWalk>("forced_walk");
  add_component<Immunity>("immunity");
  add_component<Modifier>("modifier");
  add_component<Periodic>("periodic");
  add_component<PeriodicDamage>("periodic_damage");
  add_component<PeriodicHeal>("periodic_heal");
  add_component<PreApply>("pre_apply");
  add_component<PreDamage>("pre_damage");
  add_component<PreHeal>("pre_heal");
  add_component<SegmentedDamage>("segmented_damage");
  add_component<Shield>("shield");
  add_component<Transform>("transform");
  add_component<Trigger>("trigger");
  add_component("work", make_work);
  add_work_function<Enhance>(0, "enhance");
  add_work_function<Offset>(1, "offset");
  add_work_function<Metabolism>(2, "metabolism");
  for (auto& entry : components_) entry.second.built_in = true;
  for (auto& entry : work_functions_) entry.second.built_in = true;
}

}  // namespace phalanx::sim
