// The views of the jfr tool, which jdk.jfr makes from a file: for `report-on-exit` and for JFR.view.
#pragma once

#include <cstdint>
#include <string>

namespace godwit::jfr {

struct View {
  std::string name;
  std::int32_t width = 0;  // 0 for the view's own, as in the next.
  std::int32_t cell_height = 0;
  bool cuts_beginnings = false;  // Of texts that are too long, and not their ends.
  bool shows_query = false;
};

/// For a Java thread. Failure is a std::runtime_error.
std::string render_view(const std::string& path, const View& view);

/// Stops each recording that has `report-on-exit`, and prints its views on System.out.
void print_reports();

}  // namespace godwit::jfr
