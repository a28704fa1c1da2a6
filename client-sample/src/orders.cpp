#include "phalanx/sample/orders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <deque>
#include <iomanip>
#include <optional>
#include <sstream>

#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::sample {
namespace {

using sim::CommandKind;

constexpr std::array typed_kinds{CommandKind::move,       CommandKind::attack,  CommandKind::stop,
                                 CommandKind::cast,       CommandKind::consume, CommandKind::equip,
                                 CommandKind::unequip,    CommandKind::drop,    CommandKind::end_turn,
                                 CommandKind::attack_move};
/// A slip such as 1-999999999 must not fill the memory.
constexpr std::int32_t most_typed_units = 65'536;

/// Takes a line's words one by one, and remembers the first that was wrong.
class WordReader {
 public:
  WordReader(const std::string& line, std::span<const sim::UnitId> own_units) : own_units_(own_units) {
    std::istringstream stream(line);
    for (std::string word; stream >> std::quoted(word);) words_.push_back(word);
  }

  [[nodiscard]] bool empty() const { return words_.empty(); }

  std::string word(std::string_view meaning) {
    if (words_.empty()) {
      complain(fmt::format("{} is missing", meaning));
      return {};
    }
    std::string first = std::move(words_.front());
    words_.pop_front();
    return first;
  }

  bool skip(std::string_view keyword) {
    if (words_.empty() || words_.front() != keyword) return false;
    words_.pop_front();
    return true;
  }

  template <class Number>
  Number number(std::string_view meaning, Number least, Number most) {
    return number_in(word(meaning), meaning, least, most);
  }

  template <class Number>
  Number number_in(std::string_view text, std::string_view meaning, Number least, Number most) {
    Number value{};
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc{} && stop == text.data() + text.size() && value >= least && value <= most) {
      return value;
    }
    complain(fmt::format("{} is not {} from {} to {}", sim::quote(text), meaning, least, most));
    return {};
  }

  sim::UnitId unit() { return sim::UnitId{number<std::int32_t>("a unit's number", 1, sim::Fixed::max_raw)}; }

  /// Reads whom a command is for: "3", "1,2,5-9" or "all".
  void address(sim::Command& command) {
    if (skip("all")) {
      command.units.assign(own_units_.begin(), own_units_.end());
      if (command.units.empty()) complain("you have no units");
      return;
    }
    std::istringstream parts(word("a unit's number") + ",");
    for (std::string part; std::getline(parts, part, ',');) add_range(part, command.units);
    if (command.units.size() != 1) return;
    command.unit = command.units.front();
    command.units.clear();
  }

  sim::Fixed amount(std::string_view meaning, double most) {
    return sim::Fixed::thousandths(std::llround(number(meaning, -most, most) * sim::Fixed::scale));
  }

  sim::Point point(const sim::Catalog& catalog) {
    if (!skip("cell"))
      return {amount("an x", sim::limits::max_position), amount("a y", sim::limits::max_position)};
    if (!catalog.map) {
      complain("this battle has no map, so give an x and a y");
      return {};
    }
    return catalog.map->centre(
        {number("a column", 0, catalog.map->width - 1), number("a row", 0, catalog.map->height - 1)});
  }

  std::int32_t name(const sim::NameList& names) {
    const std::string text = word("the " + names.kind());
    const std::int32_t id = names.find(text);
    if (id < 0) {
      complain(fmt::format("there is no {} {}{}", names.kind(), sim::quote(text),
                           sim::Diagnostics().suggest(text, names.names())));
    }
    return id;
  }

  void complain(std::string message) {
    if (!error_) error_ = sim::Error{std::move(message)};
  }

  sim::Result<Order> finish(Order order) {
    if (!empty()) complain(sim::quote(words_.front()) + " is one word too many");
    if (error_) return *error_;
    return order;
  }

 private:
  void add_range(std::string_view text, std::vector<sim::UnitId>& units) {
    const std::size_t dash = text.find('-', 1);
    const auto first =
        number_in<std::int32_t>(text.substr(0, dash), "a unit's number", 1, sim::Fixed::max_raw);
    const auto last =
        dash == std::string_view::npos
            ? first
            : number_in<std::int32_t>(text.substr(dash + 1), "a unit's number", first, sim::Fixed::max_raw);
    if (std::ssize(units) + last - first >= most_typed_units) {
      complain(fmt::format("a line names at most {} units", most_typed_units));
      return;
    }
    for (std::int32_t step = 0; step <= last - first; ++step) units.push_back(sim::UnitId{first + step});
  }

  std::span<const sim::UnitId> own_units_;
  std::deque<std::string> words_;
  std::optional<sim::Error> error_;
};

sim::Command built_in_command(CommandKind kind, WordReader& words, const sim::Catalog& catalog) {
  sim::Command command{.kind = kind};
  if (kind == CommandKind::end_turn) return command;
  words.address(command);
  if (is_a_move(kind)) {
    command.point = words.point(catalog);
  } else if (kind == CommandKind::attack) {
    command.target = words.unit();
  } else if (kind == CommandKind::cast) {
    command.subject = words.name(catalog.abilities);
    if (words.skip("at")) {
      command.kind = CommandKind::cast_at;
      command.point = words.point(catalog);
    } else if (!words.empty()) {
      command.target = words.unit();
    }
  } else if (kind != CommandKind::stop) {
    command.subject = words.name(catalog.items);
  }
  return command;
}

sim::Command game_command(std::int32_t id, WordReader& words, const sim::Catalog& catalog) {
  sim::Command command{.kind = CommandKind::custom, .subject = id};
  words.address(command);
  if (words.skip("on")) command.target = words.unit();
  if (words.skip("at")) command.point = words.point(catalog);
  while (!words.empty() && command.arguments.size() < sim::limits::max_command_arguments) {
    command.arguments.push_back(words.amount("a number", sim::limits::max_value));
  }
  return command;
}

std::optional<CommandKind> kind_named(std::string_view verb) {
  const auto* const found = std::ranges::find(
      typed_kinds, verb, [](CommandKind kind) { return sim::command_kind_names.at(index(kind)); });
  return found != typed_kinds.end() ? std::optional(*found) : std::nullopt;
}

sim::Result<Order> queued_command(WordReader& words, const sim::Catalog& catalog) {
  const std::string verb = words.word("the order to queue");
  const std::optional<CommandKind> kind = kind_named(verb);
  if (!kind || kind == CommandKind::end_turn) words.complain(sim::quote(verb) + " cannot be queued");
  sim::Command command = built_in_command(kind.value_or(CommandKind::end_turn), words, catalog);
  command.queue = true;
  return words.finish(command);
}

/// The text is the rest of the line as it was typed, quotes and all.
sim::Result<Order> message(const std::string& line, bool to_all) {
  const std::size_t start =
      line.find_first_not_of(" \t", line.find_first_of(" \t", line.find_first_not_of(" \t")));
  if (start == std::string::npos) return sim::Error{"the text is missing"};
  return Order{Say{line.substr(start), to_all}};
}

}  // namespace

sim::Result<Order> parse_order(const std::string& line, const sim::Catalog& catalog,
                               std::span<const sim::UnitId> own_units) {
  if (line.size() > max_order_bytes) return sim::Error{fmt::format("longer than {} bytes", max_order_bytes)};
  WordReader words(line, own_units);
  const std::string verb = words.word("a command");
  if (const auto kind = kind_named(verb)) return words.finish(built_in_command(*kind, words, catalog));
  if (const auto id = catalog.commands.find(verb); id >= 0)
    return words.finish(game_command(id, words, catalog));
  if (verb == "queue") return queued_command(words, catalog);
  if (verb == "say" || verb == "say_all") return message(line, verb == "say_all");
  if (verb == "options") return words.finish(AskOptions{words.unit()});
  if (verb == "seats") return words.finish(ListSeats{});
  if (verb == "units") return words.finish(ListUnits{});
  if (verb == "place") return words.finish(PlaceUnit{words.unit(), words.point(catalog)});
  if (verb == "ready") return words.finish(Ready{});
  if (verb == "surrender") return words.finish(Surrender{});
  if (verb == "help") return words.finish(Help{});
  if (verb == "quit") return words.finish(Quit{});
  if (verb == "wait") {
    return words.finish(
        Wait{words.empty() ? 0 : words.number("a count of ticks", 1, sim::limits::max_ticks)});
  }
  return sim::Error{"there is no command " + sim::quote(verb) + "; type help"};
}

std::vector<std::string> order_help(const sim::Catalog& catalog) {
  std::vector<std::string> lines{
      "move UNIT X Y | attack UNIT TARGET | stop UNIT | cast UNIT ABILITY [TARGET | at X Y]",
      "consume, equip, unequip or drop UNIT ITEM | end_turn | attack_move UNIT X Y",
      "queue ORDER | UNIT may be 1,2,5-9 or all | say TEXT | say_all TEXT",
      "place UNIT X Y | ready | seats | units | options UNIT | surrender | wait [TICKS] | quit"};
  if (catalog.map) lines.emplace_back("X Y may also be cell COLUMN ROW, as in move 3 cell 4 5");
  if (catalog.commands.size() > 0) {
    lines.push_back(
        fmt::format("{} UNIT [on TARGET] [at X Y] [NUMBER...]", fmt::join(catalog.commands.names(), ", ")));
  }
  for (const sim::NameList* list : {&catalog.abilities, &catalog.items}) {
    if (list->size() > 0)
      lines.push_back(fmt::format("{}: {}", list->kind(), fmt::join(list->names(), ", ")));
  }
  return lines;
}

}  // namespace phalanx::sample
