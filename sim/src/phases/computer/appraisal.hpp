#pragma once

#include "phases/computer/scene.hpp"

namespace phalanx::sim {

/// Works out what effects would be worth to the team of a scene's unit, from what their components foresee.
class Appraisal {
 public:
  explicit Appraisal(const Scene& scene)
      : scene_(&scene), combat_(&scene.combat()), units_(&scene.combat().units) {}

  /// Of the scene's unit applying an effect.
  Score of_applying(EffectId effect, Row holder) {
    return of_application(effect, holder, units_->id[scene_->unit()], whole_score, 0);
  }
  /// Of what an ability's `do` would bring about.
  Score of_own_actions(const AbilityDef& ability, Row target);
  /// Of its standing at a point for a while, by the effects of the terrain and the zones there.
  Score of_ground(Point at);

  /// Of what the passing effects that it holds would do, such as a wound that bleeds, if it attacked or spent
  /// action points.
  Score of_exertion(bool attacks, bool spends_ap);

  /// These sum up all that was appraised: the healing and the like that would not fit, whether an enemy would
  /// fall, and whether any component had anything to say.
  [[nodiscard]] Score waste() const { return waste_; }
  [[nodiscard]] bool kills() const { return kills_; }
  [[nodiscard]] bool is_understood() const { return is_understood_; }

 private:
  /// An effect on a unit, for some beats.
  struct Holding {
    EffectId effect = EffectId::none;
    Row holder = no_row;
    UnitId source = UnitId::none;
    Score stacks = whole_score;
    Score beats = 0;
    /// Whether what it does once is still to come.
    bool is_fresh = true;
    /// How many effects have led to it.
    std::int32_t depth = 0;
    /// Counts each prospect once, whatever its frequency.
    bool is_one_event = false;
    /// For an ability's own actions: what it is cast on.
    Row target = no_row;
  };

  [[nodiscard]] Score beats_of(const EffectDef& effect) const;
  Score of_application(EffectId effect, Row holder, UnitId source, Score stacks, std::int32_t depth);
  Score of_holding(const Holding& holding);
  Score of_prospect(const Prospect& prospect, const Holding& holding);
  Score of_zone(const Prospect& zone, const Holding& holding, const FormulaScope& scope);
  /// This and those below give the worth to the recipient's own team.
  Score for_recipient(const Prospect& prospect, const Holding& holding, Row recipient,
                      const FormulaScope& scope);
  Score of_damage(Row victim, Score damage);
  [[nodiscard]] Score of_saving(Row unit, Score amount) const;
  Score of_healing(Row patient, Score amount);
  Score of_adding(Row recipient, AttributeId attribute, Score amount);
  Score of_removing(const Tags& tags, Row holder, std::int32_t depth);
  [[nodiscard]] Score of_change(Row holder, AttributeId attribute, Score change, Score beats) const;
  [[nodiscard]] Score of_form(Row holder, UnitTypeId form, Score beats) const;
  [[nodiscard]] Score of_control(Row holder, std::uint32_t blocks) const;
  [[nodiscard]] Score of_rewriting_hits(const Prospect& prospect, Row holder, FormulaScope scope) const;
  /// How far strength matters for a unit just now, from 0 to 1.
  [[nodiscard]] Score urgency(Row holder, const Holding& holding) const;
  [[nodiscard]] Score for_the_team(Row recipient, Score worth) const {
    return scene_->is_friend(recipient) ? worth : -worth;
  }

  const Scene* scene_;
  const Combat* combat_;
  const UnitTable* units_;
  Score waste_ = 0;
  bool kills_ = false;
  bool is_understood_ = false;
};

}  // namespace phalanx::sim
