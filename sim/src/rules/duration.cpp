#include "phalanx/sim/duration.hpp"

#include <array>

#include "numbers/arithmetic.hpp"
#include "phalanx/sim/limits.hpp"
#include "rules/decimal.hpp"

namespace phalanx::sim {
namespace {

struct TimeUnit {
  Duration::Unit unit = Duration::Unit::ticks;
  /// The ticks or turns in a thousand of it.
  std::int64_t per_thousand = 1000;
  bool whole = true;
};

std::optional<TimeUnit> find_time_unit(std::string_view word, const Catalog& catalog, Duration table_step) {
  const auto is = [word](std::string_view singular) {
    return word.starts_with(singular) &&
           (word.size() == singular.size() || word.substr(singular.size()) == "s");
  };
  if (word == "s" || is("second"))
    return TimeUnit{Duration::Unit::ticks, catalog.tick_rate * std::int64_t{1000}, false};
  if (word == "ms") return TimeUnit{Duration::Unit::ticks, catalog.tick_rate, false};
  if (is("tick")) return TimeUnit{};
  if (is("turn")) return TimeUnit{Duration::Unit::turns};
  if (is("step")) return TimeUnit{table_step.unit, table_step.count * std::int64_t{1000}};
  return std::nullopt;
}

}  // namespace

Duration read_duration(const Field& field, const Catalog& catalog, Duration table_step, Duration fallback) {
  static constexpr std::array<std::string_view, 6> examples{"1s",     "500ms",   "3 ticks",
                                                            "1 turn", "instant", "permanent"};
  if (!field) return fallback;
  field.suggest(examples);
  std::string_view text;
  if (field.is(Node::Kind::text)) text = trimmed(field.node()->text);
  if (text == "instant") return {};
  if (text == "permanent") return Duration::permanent();

  const std::string written = text.empty() ? "" : ", not " + quote(text);
  const std::optional<std::int64_t> millionths = take_millionths(text);
  const std::optional<TimeUnit> measure = find_time_unit(trimmed(text), catalog, table_step);
  if (!millionths || !measure) {
    field.error(R"(must be a duration such as "4s", "500ms", "3 ticks", "1 turn", "instant" or "permanent")" +
                written);
    return fallback;
  }
  const std::int64_t halves =
      multiply_divide(*millionths, 2 * measure->per_thousand, 1000 * millionths_in_one);
  const std::int64_t count = std::max<std::int64_t>(divide_up(halves, 2), 1);
  if (measure->whole && (*millionths == 0 || *millionths % millionths_in_one != 0)) {
    field.error("must be a whole number of ticks, turns or steps, from 1" + written);
  } else if (count > limits::max_ticks) {
    field.error("must be at most " + std::to_string(limits::max_ticks) + " ticks or turns" + written);
  } else if (measure->unit == Duration::Unit::turns && !catalog.turns) {
    field.error("is in turns, which needs turns = true under [rules]");
  } else {
    return {measure->unit, static_cast<std::int32_t>(count)};
  }
  return fallback;
}

}  // namespace phalanx::sim
