// The record in which each chunk describes its own types.
#pragma once

#include <string>

#include "base/clock.h"

namespace godwit::jfr {

/// The schema and the local time zone, as a whole record.
std::string metadata_record(Nanos now);

}  // namespace godwit::jfr
