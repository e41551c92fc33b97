// What the command line chose. The boot layer fills this in before any other thread exists; after that it is constant.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/bits.h"

namespace godwit {

enum class ExecutionMode : std::uint8_t { kInterpreted, kMixed, kCompiled };

/// Whether the start-up image is used: never, if it is fit, or on pain of not starting.
enum class Sharing : std::uint8_t { kOff, kAuto, kOn };
enum class ImagePart : std::uint8_t { kClasses, kObjects };

/// One -ea or -da.
struct AssertionRule {
  std::string name;  // With dots. Empty for the unnamed package.
  bool is_package;
  bool enabled;
};

struct Options {
  std::string java_home;
  std::vector<std::pair<std::string, std::string>> properties;
  std::vector<std::string> arguments;  // As RuntimeMXBean.getInputArguments gives them.
  unsigned processors = 1;
  bool is_limited_by_container = false;

  std::size_t initial_heap_size = 0;
  std::size_t max_heap_size = 0;
  std::size_t thread_stack_size = 1 * kMiB;
  bool use_epsilon_gc = false;
  bool stress_gc = false;
  bool verify_heap = false;
  bool explicit_gc = true;
  bool log_gc = false;
  unsigned collector_threads = 0;  // 0 leaves this and the next to the collector.
  std::size_t collection_trigger = 0;
  bool load_barrier = true;
  bool store_barrier = true;
  std::size_t hash_seed = 0;
  bool print_flags = false;

  bool enable_preview = false;
  bool verify_boot_classes = false;
  bool verify_other_classes = true;
  bool helpful_null_messages = true;
  std::string boot_class_path_append;
  bool finalization = true;
  bool reduce_signal_usage = false;
  bool user_assertions = false;
  bool system_assertions = false;
  std::vector<AssertionRule> assertion_rules;  // A later one overrides an earlier one for the same name.
  bool verbose_class = false;

  bool perf_data = true;
  bool allows_attach = true;
  bool starts_attach_listener = false;
  bool dumps_heap_when_full = false;
  std::string heap_dump_path;
  bool exits_when_full = false;
  bool crashes_when_full = false;
  bool count_invocations = false;
  bool print_invocations = false;
  std::uint64_t counter_preset = 0;
  Sharing sharing = Sharing::kAuto;
  std::string image_folder;
  std::optional<ImagePart> image_to_write;

  ExecutionMode execution_mode = ExecutionMode::kMixed;
  bool background_compilation = true;      // False for -Xbatch.
  std::uint64_t compile_threshold = 1000;  // Calls. Loop iterations count for a fraction of one.
  std::size_t code_cache_size = 240 * kMiB;
  bool print_compilation = false;
  std::string print_code;  // A method, as Class::name, whose register code and machine code are listed.
  bool write_perf_map = false;
  bool deoptimize_a_lot = false;
  // Methods, as Class::name, in which a * stands for anything.
  std::vector<std::string> never_compiled;
  std::vector<std::string> never_inlined;

  // One switch for each optimisation.
  bool inlining = true;
  bool intrinsics = true;
  bool class_hierarchy_analysis = true;
  bool receiver_profiles = true;
  bool speculation = true;
  bool constant_fields = true;
  bool value_numbering = true;
  bool loop_peeling = true;
  bool range_check_elimination = true;
  bool escape_analysis = true;
  bool on_stack_replacement = true;

  // The text after each option's ':' or '='.
  std::vector<std::string> flight_recordings;
  std::vector<std::string> flight_recorder_options;
};

inline Options chosen_options;

inline const Options& options() { return chosen_options; }

}  // namespace godwit
