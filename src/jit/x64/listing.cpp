#include "jit/x64/listing.h"

#include <map>
#include <set>
#include <sstream>
#include <vector>

#include "base/text/format.h"
#include "codegen/x64/stubs.h"
#include "vm/code/entry_points.h"

namespace godwit::jit {
namespace {

/// Lines that say something else than they mean.
std::map<std::string, std::string> translations(std::uint32_t frame_bytes) {
  std::map<std::string, std::string> better{{".db 0x0F, 0x1F, 0x44, 0x00, 0x00", "nop"}};
  for (const char* instruction : {"add", "sub"}) {
    better[format("{} rsp, {}", instruction, kUnknownFrameBytes)] = format("{} rsp, {}", instruction, frame_bytes);
  }
  const auto name = [&](Address stub, std::string_view text) {
    better[format("call {:#x}", stub)] = format("call {}", text);
  };
  const codegen::Stubs& stubs = codegen::stubs();
  name(stubs.call_vm, "vm");
  name(stubs.call_routine, "routine");
  name(stubs.deoptimize, "deoptimize");
  name(vm::entry_points().deoptimize_on_return, "deoptimize_on_return");
  for (const Address leaf : stubs.leaves) name(leaf, "leaf");
  return better;
}

}  // namespace

std::string tidy_listing(std::string_view log, std::uint32_t frame_bytes) {
  std::map<char, std::vector<std::string>> sections;  // By the digit in ".section .cold {#1}".
  std::set<std::string> used_labels;
  char section = '0';
  std::istringstream lines{std::string(log)};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(".section")) {
      section = line[line.size() - 2];
      continue;
    }
    if (const std::size_t label = line.rfind('L'); label != 0 && label != std::string::npos) {
      used_labels.insert(line.substr(label, line.find_first_not_of("0123456789", label + 1) - label) + ':');
    }
    sections[section].push_back(line);
  }

  const std::map<std::string, std::string> better = translations(frame_bytes);
  std::string text;
  for (const auto& [depth, code] : sections) {
    if (depth == '1') text += "; Rare paths\n";
    for (const std::string& line : code) {
      if (line.starts_with(';') || used_labels.contains(line)) {
        text += line + '\n';
      } else if (!line.ends_with(':')) {
        text += format("    {}\n", better.contains(line) ? better.at(line) : line);
      }
    }
  }
  return text;
}

}  // namespace godwit::jit
