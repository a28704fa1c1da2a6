#pragma once

#include <string>

#include "phalanx/client/options.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::client {

v1::Hello make_hello(const Options& options);

/// REASON_SEAT_TAKEN is "seat_taken". One that this build does not know is "unspecified".
std::string name_of(v1::Reason reason);
std::string name_of(v1::EndReason reason);

}  // namespace phalanx::client
