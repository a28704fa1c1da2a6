#pragma once

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// The holder has the form of another unit type.
class Transform final : public Component {
 public:
  explicit Transform(ComponentSetup& setup)
      : form_(setup.required("unit", "The type whose form it takes.")
                  .id_in<UnitTypeId>(setup.catalog().unit_types)) {
    setup.describe("Gives the holder the form of another unit type.");
    setup.may_transform();
    setup.hook(Hook::shape);
    setup.foresee({.kind = Prospect::Kind::form, .subject = number(form_)});
  }

  void shape(const Instance& /*instance*/, Shape& shape) const override { shape.take_form(form_); }

 private:
  UnitTypeId form_;
};

}  // namespace phalanx::sim::components
