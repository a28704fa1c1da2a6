#include "repeats.hpp"

#include <tuple>

namespace phalanx::content {
namespace {

using Severity = sim::Diagnostic::Severity;
using FaultPlace = std::tuple<Severity, std::string, std::int32_t, std::string>;

FaultPlace place_of_fault(const sim::Diagnostic& fault) {
  const sim::Origin& origin = fault.origin;
  return {fault.severity, origin.file ? *origin.file : "", origin.line, origin.column};
}

void report_with(const sim::Diagnostic& fault, const std::string& remark, sim::Diagnostics& diagnostics) {
  if (fault.severity == Severity::error) {
    diagnostics.error(fault.origin, fault.message + remark);
  } else {
    diagnostics.warn(fault.origin, fault.message + remark);
  }
}

}  // namespace

Repeats::Mark Repeats::mark_column(const std::string& file) { return add_mark(file, {Reason::column}); }

void Repeats::mark_inherited(sim::Node& value, const std::string& heir) {
  mark_all(value, {Reason::inherited, heir});
}

void Repeats::excuse_bases(sim::Node& rules, sim::Diagnostics& uses) {
  for (const auto& [kind, name] : bases_) {
    if (uses.is_used(kind, name)) continue;
    uses.note_use(kind, name);
    mark_all(*rules.find(kind)->find(name), {Reason::only_a_base});
  }
}

void Repeats::pass_on(const sim::Diagnostics& found, sim::Diagnostics& diagnostics) const {
  // A place is reported for the definition that it is written in, or else for its first heir.
  std::map<FaultPlace, std::string> reported_for;
  for (const sim::Diagnostic& fault : found.all()) {
    if (meaning_of(fault.origin) == nullptr) reported_for.emplace(place_of_fault(fault), "");
  }
  std::set<Mark> reported_columns;
  const std::size_t errors_before = diagnostics.errors();
  for (const sim::Diagnostic& fault : found.all()) {
    const Meaning* meaning = meaning_of(fault.origin);
    if (meaning == nullptr) {
      report_with(fault, "", diagnostics);
    } else if (meaning->reason == Reason::column && reported_columns.insert(fault.origin.file).second) {
      report_with(fault, " (a column of notes needs a heading that begins with '#')", diagnostics);
    } else if (meaning->reason == Reason::inherited &&
               reported_for.emplace(place_of_fault(fault), meaning->heir).first->second == meaning->heir) {
      report_with(fault, " (inherited by " + meaning->heir + ")", diagnostics);
    }
  }
  // Errors that were not kept are counted only where none of those that were is a repeat.
  if (diagnostics.errors() - errors_before < sim::Diagnostics::most_kept) return;
  for (std::size_t unkept = sim::Diagnostics::most_kept; unkept < found.errors(); ++unkept)
    diagnostics.error({}, "an error past those that are listed");
}

Repeats::Mark Repeats::add_mark(const std::string& file, Meaning meaning) {
  latest_ = std::make_shared<const std::string>(file);
  marks_.emplace(latest_, std::move(meaning));
  return latest_;
}

void Repeats::mark_all(sim::Node& value, const Meaning& meaning) {
  const Meaning* old = meaning_of(value.origin);
  if (value.origin.file && (old == nullptr || old->reason != Reason::column)) {
    const Meaning* latest = meaning_of({latest_});
    const bool fits = latest != nullptr && latest->reason == meaning.reason && latest->heir == meaning.heir &&
                      *latest_ == *value.origin.file;
    value.origin.file = fits ? latest_ : add_mark(*value.origin.file, meaning);
  }
  for (sim::Node& child : value.children) mark_all(child, meaning);
}

const Repeats::Meaning* Repeats::meaning_of(const sim::Origin& origin) const {
  const auto found = marks_.find(origin.file);
  return found != marks_.end() ? &found->second : nullptr;
}

}  // namespace phalanx::content
