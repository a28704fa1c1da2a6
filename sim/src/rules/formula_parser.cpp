
#include "numbers/arithmetic.hpp"
#include "phalanx/sim/tables.hpp"
#include "rules/compilation.hpp"
#include "rules/formula_lexer.hpp"

namespace phalanx::sim {
namespace {

/// Recursive descent, from the loosest operator to the tightest, emitting steps as it goes.
class Parser {
 public:
  Parser(Compilation& compilation, const Field& field, Reads reads, bool for_damage)
      : compilation_(&compilation),
        field_(&field),
        reads_(reads),
        for_damage_(for_damage),
        text_(field.node()->text) {}

  Formula parse() && {
    if (field_->node()->text.size() > limits::max_formula_bytes) {
      text_.fail("it is longer than the limit of " + std::to_string(limits::max_formula_bytes) + " bytes");
    }
    nested(&Parser::disjunction);
    if (!text_.at_end()) text_.fail_expecting("an operator");
    if (text_.fault().empty()) return std::move(formula_);
    field_->error("has a bad formula, " + quote(field_->node()->text) + ": " + text_.fault());
    return {};
  }

 private:
  using Op = Formula::Op;
  using Party = Formula::Party;
  using Spelling = std::pair<std::string_view, Op>;

  void emit(Op op, std::int64_t operand = 0, Party party = Party::holder) {
    formula_.steps.push_back({op, party, operand});
  }

  std::size_t emit_jump(Op op) {
    emit(op);
    return formula_.steps.size() - 1;
  }

  void land(std::size_t jump) {
    formula_.steps[jump].operand = static_cast<std::int64_t>(formula_.steps.size());
  }

  void emit_roll(Op op) {
    compilation_->can_roll = true;
    emit(op, static_cast<std::int64_t>(compilation_->next_salt++));
  }

  // A condition is on the stack. Only the branch that is taken runs, so only its rolls are made.
  template <class Then, class Otherwise>
  void branch(Then then, Otherwise otherwise) {
    const std::size_t to_otherwise = emit_jump(Op::jump_if_zero);
    then();
    const std::size_t to_end = emit_jump(Op::jump);
    land(to_otherwise);
    otherwise();
    land(to_end);
  }

  void nested(void (Parser::*rule)()) {
    if (++depth_ > limits::max_formula_depth) {
      text_.fail("it is nested deeper than the limit of " + std::to_string(limits::max_formula_depth));
    } else {
      (this->*rule)();
    }
    --depth_;
  }

  std::optional<Op> take_operator(std::initializer_list<Spelling> spellings) {
    for (const auto& [symbol, op] : spellings) {
      if (text_.take(symbol)) return op;
    }
    return std::nullopt;
  }

  void disjunction() {
    conjunction();
    while (text_.take_keyword("or")) {
      branch([&] { emit(Op::constant, Fixed::scale); }, [&] { conjunction(); });
      emit(Op::truth);
    }
  }

  void conjunction() {
    negation();
    while (text_.take_keyword("and")) {
      branch([&] { negation(); }, [&] { emit(Op::constant, 0); });
      emit(Op::truth);
    }
  }

  void negation() {
    if (text_.take_keyword("not")) {
      nested(&Parser::negation);
      emit(Op::logical_not);
    } else {
      comparison();
    }
  }

  std::optional<Op> take_comparison() {
    return take_operator({{"<=", Op::less_or_equal},
                          {">=", Op::greater_or_equal},
                          {"==", Op::equal},
                          {"!=", Op::not_equal},
                          {"<", Op::less},
                          {">", Op::greater}});
  }

  void comparison() {
    sum();
    if (const auto op = take_comparison()) {
      sum();
      emit(*op);
      if (take_comparison()) text_.fail("comparisons do not chain; join them with 'and'");
    }
    if (text_.take("=")) text_.fail("write '==' to compare");
  }

  void sum() {
    product();
    while (const auto op = take_operator({{"+", Op::add}, {"-", Op::subtract}})) {
      product();
      emit(*op);
    }
  }

  void product() {
    operand();
    while (const auto op = take_operator({{"*", Op::multiply}, {"/", Op::divide}})) {
      operand();
      emit(*op);
    }
  }

  void operand() {
    if (text_.take("-")) {
      nested(&Parser::operand);
      emit(Op::negate);
    } else if (text_.take("+")) {
      nested(&Parser::operand);
    } else if (text_.take("(")) {
      argument(")");
    } else if (const auto millionths = text_.take_number()) {
      constant(*millionths);
    } else if (const std::string_view word = text_.take_word(); word.empty()) {
      text_.fail_expecting("a number, a name or '('");
    } else if (text_.take("(")) {
      call(word);
    } else {
      variable(word);
    }
  }

  void argument(std::string_view followed_by) {
    nested(&Parser::disjunction);
    text_.expect(followed_by);
  }

  void constant(std::int64_t millionths) {
    if (millionths > limits::max_value * millionths_in_one) {
      text_.fail("a number is past the limit of " + std::to_string(limits::max_value));
    } else if (millionths % 1000 != 0) {
      field_->warn("has a number with more than three decimals, which is rounded to thousandths");
    }
    emit(Op::constant, divide_nearest(millionths, 1000));
  }

  void call(std::string_view name) {
    if (name == "if") {
      argument(",");
      branch([&] { argument(","); }, [&] { argument(")"); });
    } else if (name == "min" || name == "max") {
      argument(",");
      for (bool more = true; more; more = text_.take(",")) {
        nested(&Parser::disjunction);
        emit(name == "min" ? Op::min : Op::max);
      }
      text_.expect(")");
    } else if (name == "clamp") {
      argument(",");
      argument(",");
      emit(Op::max);
      argument(")");
      emit(Op::min);
    } else if (name == "chance") {
      const std::size_t before = formula_.steps.size();
      argument(")");
      if (const auto& steps = formula_.steps; steps.size() == before + 1 && steps.back().op == Op::constant &&
                                              steps.back().operand > Fixed::scale) {
        field_->warn("has a chance above 1, which always comes up; 30% is written 0.3");
      }
      emit_roll(Op::chance);
    } else if (name == "random") {
      text_.expect(")");
      emit_roll(Op::random);
    } else if (name == "count" || name == "sum") {
      aggregate(Op::aggregate, name == "sum");
    } else if (name == "count_types") {
      aggregate(Op::count_types, false);
    } else if (const auto between =
                   find({{"distance", Op::distance}, {"same", Op::same}, {"in_sight", Op::in_sight}}, name)) {
      const Party from = party_or_fail(text_.take_word());
      text_.expect(",");
      emit(*between, number(party_or_fail(text_.take_word())), from);
      text_.expect(")");
    } else if (const auto op = find({{"abs", Op::abs}, {"floor", Op::floor}, {"round", Op::round}}, name)) {
      argument(")");
      emit(*op);
    } else {
      unknown("function", name,
              {"if", "min", "max", "clamp", "abs", "floor", "round", "chance", "random", "count",
               "count_types", "sum", "distance", "same", "in_sight"});
    }
  }

  void aggregate(Op op, bool has_term) {
    const NameList& selectors = compilation_->selector_names;
    const std::string_view name = text_.take_name();
    Formula::Aggregate sum{selectors.find(name)};
    if (sum.selector < 0) unknown("selector", name, selectors.names());
    field_->diagnostics().note_use("selector", name);
    text_.expect(has_term ? "," : ")");
    if (has_term) {
      const bool had_it = std::exchange(reads_.it, true);
      std::swap<FormulaProgram>(formula_, sum.term);
      argument(")");
      std::swap<FormulaProgram>(formula_, sum.term);
      reads_.it = had_it;
    }
    emit(op, std::ssize(formula_.aggregates));
    formula_.aggregates.push_back(std::move(sum));
  }

  std::optional<Party> party(std::string_view name) {
    if (for_damage_ && (name == "holder" || name == "other" || name == "summoner")) return std::nullopt;
    const std::ptrdiff_t found = position_in(party_names, for_damage_ && name == "target" ? "holder" : name);
    if (found == std::ssize(party_names)) return std::nullopt;
    const auto named = static_cast<Party>(found);
    if (!reads_.has(named)) {
      field_->warn("reads " + quote(name) + ", but there is no " +
                   (named == Party::other ? "other party" : "such unit") + " here, so it is 0");
    }
    return named;
  }

  Party party_or_fail(std::string_view name) {
    const std::optional<Party> found = party(name);
    if (!found)
      unknown("party", name, {for_damage_ ? "target" : "holder", "source", "other", "it", "summoner"});
    return found.value_or(Party::holder);
  }

  void variable(std::string_view name) {
    if (const std::optional<Party> whose = party(name)) {
      unit_property(*whose);
    } else if (name == "amount" && reads_.hit) {
      emit(Op::amount);
    } else if (name == "time") {
      emit(Op::time);
    } else if (for_damage_) {
      unknown("name", name, {"amount", "source", "target"});
    } else if (name == "nth") {
      if (!reads_.it) field_->warn("reads 'nth', but there is no selection here, so it is 0");
      emit(Op::nth);
    } else if (name == "event") {
      text_.expect(".");
      if (const std::string_view part = text_.take_word(); part != "amount")
        unknown("name", part, {"amount"});
      if (!reads_.event_amount) field_->warn("reads 'event.amount', but there is none here, so it is 0");
      emit(Op::amount);
    } else if (const auto op = find({{"stacks", Op::stacks}, {"remaining", Op::remaining}}, name)) {
      emit(*op);
    } else {
      text_.fail("unknown name " + quote(name) + advice_on_name(name));
    }
  }

  [[nodiscard]] std::string advice_on_name(std::string_view name) const {
    const auto meaning = [](const std::string& meant) { return "; did you mean " + quote(meant) + "?"; };
    const NameList& attributes = compilation_->rules.catalog.attributes;
    if (name == "amount") return meaning("event.amount");
    if (name == "target") return meaning(reads_.other ? "other" : "holder");
    if (name == "true" || name == "false") return "; write 1 for true and 0 for false";
    if (attributes.find(name) >= 0) return meaning("holder." + std::string(name));
    const std::vector<std::string> names{"holder",    "source",       "other", "it",   "stacks",
                                         "remaining", "event.amount", "nth",   "time", "not"};
    const Diagnostics& diagnostics = field_->diagnostics();
    const std::string attribute = diagnostics.guess(name, attributes.names());
    if (attribute.empty() || !diagnostics.guess(name, names).empty()) return diagnostics.suggest(name, names);
    return attribute + " An attribute follows its unit, as in 'holder.hp'";
  }

  void unit_property(Party party) {
    if (text_.take("==") || text_.take("!="))
      text_.fail("a unit is no number; write same(holder, other) to compare two");
    text_.expect(".");
    const std::string_view name = text_.take_name();
    if (name == "base") {
      text_.expect(".");
      emit(Op::base, attribute(text_.take_name()), party);
    } else if (const auto plain =
                   find({{"shield", Op::shield}, {"team", Op::team}, {"x", Op::x}, {"y", Op::y}}, name)) {
      emit(*plain, 0, party);
    } else if (name == "casting" && compilation_->rules.catalog.attributes.find(name) < 0) {
      compilation_->rules.reads_casts = true;
      emit(Op::casting, 0, party);
    } else if (name == "blocked") {
      text_.expect("(");
      emit(Op::blocked, control(text_.take_word()), party);
      text_.expect(")");
    } else if (const auto op = find({{"has", Op::has},
                                     {"stacks", Op::stacks_of},
                                     {"remaining", Op::remaining_of},
                                     {"is", Op::is}},
                                    name)) {
      text_.expect("(");
      const Catalog& catalog = compilation_->rules.catalog;
      emit(*op, match(text_.take_name(), op == Op::is ? catalog.unit_types : catalog.effects), party);
      if (op != Op::is && text_.take(",")) formula_.matches.back().source = party_or_fail(text_.take_word());
      text_.expect(")");
    } else {
      emit(Op::value, attribute(name), party);
    }
  }

  std::int64_t attribute(std::string_view name) {
    const NameList& attributes = compilation_->rules.catalog.attributes;
    if (attributes.find(name) < 0) unknown("attribute", name, attributes.names());
    field_->diagnostics().note_use("attribute", name);
    return attributes.find(name);
  }

  static std::ptrdiff_t position_in(std::span<const std::string_view> names, std::string_view name) {
    return std::ranges::find(names, name) - names.begin();
  }

  std::int64_t control(std::string_view name) {
    const std::ptrdiff_t found = position_in(control_names, name);
    if (found == std::ssize(control_names))
      unknown("control", name, {control_names.begin(), control_names.end()});
    return found;
  }

  std::int64_t match(std::string_view name, const NameList& definitions) {
    const NameList& tags = compilation_->rules.tags;
    const Formula::Match found{definitions.find(name), tags.find(name)};
    if (found.definition < 0 && found.tag < 0) {
      std::vector<std::string> names = definitions.names();
      names.insert(names.end(), tags.names().begin(), tags.names().end());
      unknown(definitions.kind() + " or tag", name, names);
    }
    formula_.matches.push_back(found);
    return static_cast<std::int64_t>(formula_.matches.size() - 1);
  }

  static std::optional<Op> find(std::initializer_list<Spelling> spellings, std::string_view name) {
    const auto* found = std::ranges::find(spellings, name, &Spelling::first);
    return found == spellings.end() ? std::nullopt : std::optional(found->second);
  }

  void unknown(const std::string& kind, std::string_view name, const std::vector<std::string>& candidates) {
    if (name.empty()) text_.fail_expecting("a name");
    text_.fail("unknown " + kind + " " + quote(name) + field_->diagnostics().suggest(name, candidates));
  }

  Compilation* compilation_;
  const Field* field_;
  Reads reads_;
  bool for_damage_;
  Lexer text_;
  Formula formula_;
  std::size_t depth_ = 0;
};

Formula compile_field(Compilation& compilation, const Field& field, Reads reads, bool for_damage) {
  if (!field) return {};
  if (!field.is(Node::Kind::text)) return Formula::constant(field.amount());
  field.declare({ValueForm::Kind::text});
  return Parser(compilation, field, reads, for_damage).parse();
}

}  // namespace

Formula compile_formula(Compilation& compilation, const Field& field, Reads reads) {
  return compile_field(compilation, field, reads, false);
}

Formula compile_damage_formula(Compilation& compilation, const Field& field) {
  return compile_field(compilation, field, {.hit = true}, true);
}

}  // namespace phalanx::sim
