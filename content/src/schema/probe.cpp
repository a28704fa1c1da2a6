#include "schema/probe.hpp"

#include <algorithm>
#include <exception>

#include "phalanx/sim/keys.hpp"
#include "script.hpp"

namespace phalanx::content::schema {
namespace {

using sim::Node;

/// Listens to what is asked of one value. Merging moves values about, so it is known by its origin.
class Observer final : public sim::KeyListener {
 public:
  static constexpr std::int32_t marked_line = 1;

  Observer(std::string key, std::map<std::string, Words>& names) : key_(std::move(key)), names_(&names) {}

  void on_read(const Node& value, const sim::ValueForm& form) override {
    using enum sim::ValueForm::Kind;
    if (!is_subject(value)) return;
    const Range range{form.kind == integer || form.kind == cell, form.least, form.most};
    switch (form.kind) {
      case flag: seen_.forms.flag = true; break;
      case integer:
      case number: seen_.forms.add({.number = range}); break;
      case point:
      case cell: seen_.forms.add({.pair = range}); break;
      case list: seen_.wants_list = true; break;
      case members: seen_.wants_members = true; break;
      default: hear_text(form);
    }
  }

  void on_inspected(const Node& value) override {
    if (is_subject(value)) seen_.was_inspected = true;
  }

  void on_table(const Node& value, std::string_view shared_name) override {
    if (!is_subject(value)) return;
    seen_.wants_table = true;
    if (!shared_name.empty()) seen_.shared_name = shared_name;
  }

  void on_key(const Node& table, const sim::Key& key, Presence presence) override {
    if (!is_subject(table)) return;
    AskedKey& asked = seen_.keys[std::string(key.name)];
    if (asked.help.empty()) asked.help = key.help;
    asked.is_required = asked.is_required || presence == Presence::required;
    asked.is_verb = asked.is_verb || presence == Presence::one_of;
  }

  void on_described(const Node& table, std::string_view help) override {
    if (is_subject(table)) seen_.help = help;
  }

  void on_closed(const Node& table) override {
    if (is_subject(table)) seen_.is_closed = true;
  }

  Observation observation() && { return std::move(seen_); }

 private:
  /// Once a lone value is taken for a list, what is asked of it is asked of an entry. A reader may also make
  /// a value of its own with the origin of another, but that has no key.
  [[nodiscard]] bool is_subject(const Node& value) const {
    return value.origin.line == marked_line && value.key == key_ && !seen_.wants_list;
  }

  void hear_text(const sim::ValueForm& form) {
    using enum sim::ValueForm::Kind;
    const bool is_first = !seen_.forms.text;
    TextForm heard = seen_.forms.text.value_or(TextForm{});
    for (const std::string_view word : form.words) heard.words.emplace(word);
    if (form.names != nullptr) {
      heard.kinds.insert(form.names->kind());
      Words& built_in = (*names_)[form.names->kind()];
      for (const std::string& name : form.names->names()) {
        if (!name.starts_with(filler)) built_in.insert(name);
      }
    }
    // Text that is read after a choice is read for a message.
    if (form.kind == text && (is_first || !form.words.empty() || form.names != nullptr)) heard.is_open = true;
    if (form.kind == only_choice) heard.is_open = false;
    seen_.forms.text = std::move(heard);
  }

  std::string key_;
  std::map<std::string, Words>* names_;
  Observation seen_;
};

void give_origin(Node& node, const std::shared_ptr<const std::string>& file) {
  node.origin.file = file;
  for (Node& child : node.children) give_origin(child, file);
}

void load(Node file, const sim::Registry& registry, sim::Diagnostics& diagnostics) {
  if (file.find("attribute") == nullptr)
    file.set("attribute", Node::make_table()).set(std::string(any_attribute), Node::make_table());
  give_origin(file, std::make_shared<const std::string>());
  include_entries(file, diagnostics);
  // No path lies within this root, so a probe reads no file.
  FileReader no_files(filler);
  std::vector<Source> sources(1);
  sources.front().document = std::move(file);
  if (const std::optional<Documents> documents = merge(std::move(sources), no_files, diagnostics))
    compile_scenario(*documents, registry, diagnostics);
}

}  // namespace

Observation probe(const Site& site, Node value, const sim::Registry& registry,
                  std::map<std::string, Words>& names) {
  Observer observer(site.key, names);
  sim::Diagnostics diagnostics;
  diagnostics.set_listener(&observer);
  value.origin.line = Observer::marked_line;
  try {
    load(site.file_with(std::move(value)), registry, diagnostics);
  } catch (const std::exception& error) {
    // A game's component may throw on a value that it cannot use. What it asked for until then still counts.
    diagnostics.error({}, error.what());
  }
  Observation seen = std::move(observer).observation();
  seen.has_error = std::ranges::any_of(diagnostics.all(), [](const sim::Diagnostic& found) {
    return found.origin.line == Observer::marked_line && found.severity == sim::Diagnostic::Severity::error;
  });
  return seen;
}

}  // namespace phalanx::content::schema
