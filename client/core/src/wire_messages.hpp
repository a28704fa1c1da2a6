#pragma once

#include <string>
#include <vector>

#include "phalanx/client/notice.hpp"
#include "phalanx/client/options.hpp"
#include "phalanx/client/seats.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::client {

v1::Hello make_hello(const Options& options, Mode mode);
v1::ClientMessage report_of(const Desync& desync);

/// A server from before there were seats names only the team, whose number is then the seat's.
sim::SeatId seat_of(const v1::Welcome& welcome);
std::vector<Seat> seats_of(const v1::Welcome& welcome);

Said notice_of(const v1::Said& said);
Deploying notice_of(const v1::Deployment& deployment);
/// The notice is not yet `verified`.
sim::Result<Ended> notice_of(const v1::End& end);

/// REASON_SEAT_TAKEN is "seat_taken". One that this build does not know is "unspecified".
std::string name_of(v1::Reason reason);
std::string name_of(v1::EndReason reason);

}  // namespace phalanx::client
