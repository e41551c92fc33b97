// The schema in the form of jdk.jfr's metadata.bin, so that Java knows Godwit's events and their ids.
#pragma once

#include <string>

namespace godwit::jfr {

std::string schema_image();

}  // namespace godwit::jfr
