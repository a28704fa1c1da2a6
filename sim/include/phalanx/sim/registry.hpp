#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace phalanx::sim {

class Component;
class ComponentSetup;
class GameCommand;
class Vocabulary;
struct WorkRow;

/// The kinds of component, work function and command that rules may name. A server and its lockstep
/// clients must register the same ones.
class Registry {
 public:
  using ComponentMaker = std::function<std::shared_ptr<const Component>(ComponentSetup&)>;
  using WorkMaker = std::function<std::shared_ptr<const Component>(ComponentSetup&, const WorkRow&)>;
  using CommandMaker = std::function<std::shared_ptr<const GameCommand>(Vocabulary&)>;

  template <class Maker>
  struct Entry {
    Maker make;
    bool built_in = false;
  };
  template <class Maker>
  using Entries = std::map<std::string, Entry<Maker>, std::less<>>;

  /// Starts with everything that is built in.
  Registry();

  /// `T` is a Component made from a `ComponentSetup&`. Effects name it as their `kind`.
  template <class T>
  Registry& add_component(const std::string& name) {
    return add_component(name, [](ComponentSetup& setup) { return std::make_shared<const T>(setup); });
  }
  /// `T` is a Component made from a `ComponentSetup&` and a `const WorkRow&`. Buff tables name it by
  /// `index` or by `name`.
  template <class T>
  Registry& add_work_function(std::int32_t index, const std::string& name) {
    return add_work_function(index, name, [](ComponentSetup& setup, const WorkRow& row) {
      return std::make_shared<const T>(setup, row);
    });
  }
  /// `T` is a GameCommand made from a `Vocabulary&`. Rules turn it on in `[rules] commands`.
  template <class T>
  Registry& add_command(const std::string& name) {
    return add_command(name, [](Vocabulary& vocabulary) { return std::make_shared<const T>(vocabulary); });
  }

  /// A name or an index that is taken is a programming error.
  Registry& add_component(const std::string& name, ComponentMaker make);
  Registry& add_work_function(std::int32_t index, const std::string& name, WorkMaker make);
  Registry& add_command(const std::string& name, CommandMaker make);

  [[nodiscard]] const Entries<ComponentMaker>& components() const { return components_; }
  [[nodiscard]] const Entries<WorkMaker>& work_functions() const { return work_functions_; }
  [[nodiscard]] const std::map<std::int32_t, std::string>& work_function_names() const { return work_names_; }
  [[nodiscard]] const Entries<CommandMaker>& commands() const { return commands_; }

  /// Those of `Rules::needs` that are not registered here.
  [[nodiscard]] std::vector<std::string> lacks(const std::vector<std::string>& needs) const;

 private:
  Entries<ComponentMaker> components_;
  Entries<WorkMaker> work_functions_;
  std::map<std::int32_t, std::string> work_names_;
  Entries<CommandMaker> commands_;
};

}  // namespace phalanx::sim
