#include "phalanx/sim/registry.hpp"

#include <set>

#include "phalanx/sim/result.hpp"

namespace phalanx::sim {

Registry& Registry::add_component(const std::string& name, ComponentMaker make) {
  ensure(components_.emplace(name, Entry<ComponentMaker>{std::move(make)}).second,
         "a component's name is free");
  return *this;
}

Registry& Registry::add_work_function(std::int32_t index, const std::string& name, WorkMaker make) {
  ensure(work_names_.emplace(index, name).second, "a work function's index is free");
  ensure(work_functions_.emplace(name, Entry<WorkMaker>{std::move(make)}).second,
         "a work function's name is free");
  return *this;
}

Registry& Registry::add_command(const std::string& name, CommandMaker make) {
  ensure(commands_.emplace(name, Entry<CommandMaker>{std::move(make)}).second, "a command's name is free");
  return *this;
}

std::vector<std::string> Registry::lacks(const std::vector<std::string>& needs) const {
  std::set<std::string> registered;
  for (const auto& entry : components_) registered.insert("component " + entry.first);
  for (const auto& entry : work_functions_) registered.insert("work function " + entry.first);
  for (const auto& entry : commands_) registered.insert("command " + entry.first);
  std::vector<std::string> lacking = needs;
  std::erase_if(lacking, [&](const std::string& need) { return registered.contains(need); });
  return lacking;
}

}  // namespace phalanx::sim
