#include "boot/option_table.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/text/format.h"

namespace godwit::boot {
namespace {

/// Digits, and perhaps one of k, m, g and t.
std::optional<std::size_t> parse_size(std::string_view text) {
  std::size_t size = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), size);
  if (error != std::errc{} || text.end() - rest > 1) return std::nullopt;
  if (rest == text.end()) return size;
  const std::size_t unit = std::string_view("kKmMgGtT").find(*rest);
  if (unit == std::string_view::npos) return std::nullopt;
  const std::size_t shift = 10 * (unit / 2 + 1);
  return size <= SIZE_MAX >> shift ? std::optional(size << shift) : std::nullopt;
}

std::size_t size_in(Argument argument, std::string_view what, std::size_t least, std::size_t most = SIZE_MAX) {
  const std::optional<std::size_t> size = parse_size(argument.value);
  if (!size || *size < least || *size > most) throw BadOption(format("Invalid {}: {}", what, argument.whole));
  return *size;
}

[[noreturn]] void refuse_flag_value(Argument argument) {
  throw BadOption(format("Improperly specified VM option '{}'", flag_in(argument.whole)));
}

template <auto kField>
FlagValue show_number(const CommandLine& line) {
  return {sizeof(line.options.*kField) == sizeof(std::size_t) ? "size_t" : "uint", format("{}", line.options.*kField)};
}

template <auto kField, std::size_t kLeast, std::size_t kMost>
void read_number(CommandLine& line, Argument argument) {
  const std::optional<std::size_t> number = parse_size(argument.value);
  if (!number || *number < kLeast || *number > kMost) refuse_flag_value(argument);
  line.options.*kField = *number;
}

template <auto kField, std::size_t kLeast, std::size_t kMost>
// NOLINTNEXTLINE(readability-identifier-naming): rows use it as a function.
constexpr Action set_number{read_number<kField, kLeast, kMost>, show_number<kField>};

template <auto kField, auto kValue>
void set(CommandLine& line, Argument /*argument*/) {
  line.options.*kField = kValue;
}

template <auto kField, bool kValueOfPlus = true>
// NOLINTNEXTLINE(readability-identifier-naming): rows use it as a function.
constexpr Action set_switch{
    [](CommandLine& line, Argument argument) { line.options.*kField = (argument.value == "+") == kValueOfPlus; },
    [](const CommandLine& line) { return FlagValue{"bool", format("{}", line.options.*kField == kValueOfPlus)}; }};

template <auto kField>
// NOLINTNEXTLINE(readability-identifier-naming): rows use it as a function.
constexpr Action set_text{
    [](CommandLine& line, Argument argument) { line.options.*kField = std::string(argument.value); },
    [](const CommandLine& line) { return FlagValue{"ccstr", line.options.*kField}; }};

template <auto kField>
void add_text(CommandLine& line, Argument argument) {
  (line.options.*kField).emplace_back(argument.value);
}

/// A string literal as a template argument.
template <std::size_t kSize>
struct Key {
  constexpr Key(const char (&literal)[kSize]) { std::copy_n(literal, kSize, text); }
  char text[kSize]{};
};

template <Key kKey>
void set_property(CommandLine& line, Argument argument) {
  line.options.properties.emplace_back(kKey.text, argument.value);
}

template <Key kKey>
void add_numbered_property(CommandLine& line, Argument argument) {
  line.options.properties.emplace_back(format("{}.{}", kKey.text, line.counts[kKey.text]++), argument.value);
}

void define_property(CommandLine& line, Argument argument) {
  const std::size_t equals = std::min(argument.value.find('='), argument.value.size());
  line.options.properties.emplace_back(argument.value.substr(0, equals),
                                       argument.value.substr(std::min(equals + 1, argument.value.size())));
}

template <bool kEnabled>
void add_assertion_rule(CommandLine& line, Argument argument) {
  constexpr std::string_view kPackageSuffix = "...";
  std::string_view name = argument.value;
  if (name.empty()) return set<&Options::user_assertions, kEnabled>(line, argument);
  const bool is_package = name.ends_with(kPackageSuffix);
  if (is_package) name.remove_suffix(kPackageSuffix.size());
  line.options.assertion_rules.push_back({std::string(name), is_package, kEnabled});
}

void set_initial_heap(CommandLine& line, Argument argument) {
  line.options.initial_heap_size = size_in(argument, "initial heap size", 0);
}

void set_max_heap(CommandLine& line, Argument argument) {
  line.options.max_heap_size = size_in(argument, "maximum heap size", 1);
}

void set_max_heap_percentage(CommandLine& line, Argument argument) {
  double& share = line.max_heap_percentage;
  const auto [rest, error] = std::from_chars(argument.value.begin(), argument.value.end(), share);
  if (error != std::errc{} || rest != argument.value.end() || !(share > 0 && share <= 100)) refuse_flag_value(argument);
}

FlagValue show_max_heap_percentage(const CommandLine& line) {
  return {"double", format("{:f}", line.max_heap_percentage)};
}

void set_stack_size(CommandLine& line, Argument argument) {
  constexpr std::size_t kSmallest = 144 * kKiB;
  const std::size_t size = size_in(argument, "thread stack size", 0, kGiB);
  if (size != 0 && size < kSmallest) {
    throw BadOption(
        format("The Java thread stack size specified is too small. Specify at least {}k", kSmallest / kKiB));
  }
  line.options.thread_stack_size = size != 0 ? size : Options{}.thread_stack_size;
}

void set_stack_kilobytes(CommandLine& line, Argument argument) {
  set_stack_size(line, {argument.whole, format("{}k", argument.value)});
}

void set_max_direct_memory(CommandLine& line, Argument argument) {
  const std::optional<std::size_t> size = parse_size(argument.value);
  if (!size || !fits<std::int64_t>(*size)) refuse_flag_value(argument);
  line.options.properties.emplace_back("sun.nio.MaxDirectMemorySize", std::to_string(*size));
}

void append_to_boot_class_path(CommandLine& line, Argument argument) {
  std::string& path = line.options.boot_class_path_append;
  path += format("{}{}", path.empty() ? "" : ":", argument.value);
}

template <bool kBoot, bool kOthers>
void set_verification(CommandLine& line, Argument /*argument*/) {
  line.options.verify_boot_classes = kBoot;
  line.options.verify_other_classes = kOthers;
}

void ask_for_help(CommandLine& line, Argument /*argument*/) { line.wants_help = true; }

void accept(CommandLine& /*line*/, Argument /*argument*/) {}

/// Agents are found among the arguments later, when they are loaded.
void add_java_agent(CommandLine& line, Argument argument) {
  argument.value = "java.instrument";
  add_numbered_property<"jdk.module.addmods">(line, argument);
}

void add_compile_command(CommandLine& line, Argument argument) {
  if (argument.value == "quiet") return;
  const std::size_t comma = argument.value.find(',');
  const std::string_view command = argument.value.substr(0, comma);
  std::string method(argument.value.substr(std::min(comma, argument.value.size() - 1) + 1));
  // HotSpot also takes java/lang/String.indexOf.
  if (const std::size_t dot = method.rfind('.'); dot != std::string::npos && !method.contains("::")) {
    method.replace(dot, 1, "::");
  }
  std::ranges::replace(method, '/', '.');
  if ((command != "exclude" && command != "dontinline") || !method.contains("::")) {
    throw BadOption(format("{} is neither exclude,Class::method nor dontinline,Class::method", argument.whole));
  }
  line.options.never_inlined.push_back(method);
  if (command == "exclude") line.options.never_compiled.push_back(method);
}

/// The values that the arguments gave, for a flag that only they can tell of.
template <Key kPrefix>
FlagValue show_given(const CommandLine& line) {
  std::string text;
  for (const std::string& argument : line.options.arguments) {
    if (!argument.starts_with(kPrefix.text)) continue;
    text += format("{}{}", text.empty() ? "" : " ", argument.substr(argument.find('=') + 1));
  }
  return {"ccstr", text};
}

std::string_view flag_name_in(std::string_view argument) {
  const std::string_view flag = argument.starts_with("-XX:") ? flag_in(argument) : "";
  return flag.substr(0, flag.find('='));
}

using O = Options;

// clang-format off
constexpr OptionRow kTable[] = {
    {"-Xint", set<&O::execution_mode, ExecutionMode::kInterpreted>, "interpret only"},
    {"-Xmixed", set<&O::execution_mode, ExecutionMode::kMixed>, "compile what is hot (the default)"},
    {"-Xcomp", set<&O::execution_mode, ExecutionMode::kCompiled>, "compile each method at its first call"},
    {"-Xbatch", set<&O::background_compilation, false>, "wait for each compilation"},
    {"-XX:+BackgroundCompilation", set_switch<&O::background_compilation>},
    {"-XX:CompileThreshold=<n>", set_number<&O::compile_threshold, 0, INT32_MAX>, "calls that make a method hot"},
    {"-XX:ReservedCodeCacheSize=<size>", set_number<&O::code_cache_size, 2 * kMiB, 2 * kGiB>, "room for machine code"},
    {"-XX:+CountInvocations", set_switch<&O::count_invocations>, "count every call of every method"},
    {"-XX:+PrintInvocations", set_switch<&O::print_invocations>, "count them, and print a histogram at exit"},
    {"-XX:CounterPreset=<n>", set_number<&O::counter_preset, 0, INT64_MAX>, "start the counts of calls here, for tests"},
    {"-XX:+PrintCompilation", set_switch<&O::print_compilation>, "print a line for each compilation"},
    {"-XX:PrintCode=<Class::method>", set_text<&O::print_code>, "list a method's register code and machine code"},
    {"-XX:+WritePerfMap", set_switch<&O::write_perf_map>, "name compiled code for Linux perf"},
    {"-XX:CompileCommand=<command>", {add_compile_command, show_given<"-XX:CompileCommand=">},
     "exclude,Class::method or dontinline,Class::method"},
    {"-XX:+DeoptimizeALot", set_switch<&O::deoptimize_a_lot>, "leave compiled code at every place that allows it"},
    {"-XX:+Inline", set_switch<&O::inlining>, "inline calls"},
    {"-XX:+InlineNatives", set_switch<&O::intrinsics>, "fold library calls, and use routines for them"},
    {"-XX:+UseCHA", set_switch<&O::class_hierarchy_analysis>, "bind calls of methods that no loaded class overrides"},
    {"-XX:+UseTypeProfile", set_switch<&O::receiver_profiles>, "test for the receivers that the interpreter saw"},
    {"-XX:+Speculate", set_switch<&O::speculation>, "leave out what has never run"},
    {"-XX:+FoldStableValues", set_switch<&O::constant_fields>, "fold static finals, trusted finals and @Stable"},
    {"-XX:+UseValueNumbering", set_switch<&O::value_numbering>, "reuse earlier results, loads and branch outcomes"},
    {"-XX:+LoopPeeling", set_switch<&O::loop_peeling>, "write a loop's first iteration apart, to hoist invariants"},
    {"-XX:+RangeCheckElimination", set_switch<&O::range_check_elimination>, "drop the range checks of counted loops"},
    {"-XX:+DoEscapeAnalysis", set_switch<&O::escape_analysis>, "do not allocate objects that stay in the method"},
    {"-XX:+UseOnStackReplacement", set_switch<&O::on_stack_replacement>, "enter compiled code in a running loop"},

    {"-Xms<size>", set_initial_heap, "initial heap size"},
    {"-Xmx<size>", set_max_heap, "maximum heap size"},
    {"-XX:InitialHeapSize=<size>", {set_initial_heap, show_number<&O::initial_heap_size>}},
    {"-XX:MaxHeapSize=<size>", {set_max_heap, show_number<&O::max_heap_size>}},
    {"-XX:MaxRAMPercentage=<percent>", {set_max_heap_percentage, show_max_heap_percentage},
     "the share of memory that is the default -Xmx (25)"},
    {"-Xshare:off", set<&O::sharing, Sharing::kOff>, "start without the start-up image"},
    {"-Xshare:auto", set<&O::sharing, Sharing::kAuto>},
    {"-Xshare:on", set<&O::sharing, Sharing::kOn>, "refuse to start without it"},
    {"-XX:StartupImage=<folder>", set_text<&O::image_folder>, "where it is (beside libjvm.so)"},
    {"-XX:WriteStartupImage=objects", set<&O::image_to_write, ImagePart::kObjects>, "save the boot layer there, and exit"},
    {"-XX:WriteStartupImage=classes", set<&O::image_to_write, ImagePart::kClasses>, "save the JDK classes that this run uses"},
    {"-Xss<size>", set_stack_size, "stack size of a thread"},
    {"-XX:ThreadStackSize=<kilobytes>", set_stack_kilobytes},
    {"-XX:MaxDirectMemorySize=<size>", {set_max_direct_memory, show_given<"-XX:MaxDirectMemorySize=">},
     "limit of direct buffers"},
    {"-XX:ActiveProcessorCount=<n>", set_number<&O::processors, 1, 4096>, "processors to plan for"},
    {"-XX:ConcGCThreads=<n>", set_number<&O::collector_threads, 0, 1024>, "workers of every collection"},
    {"-XX:CollectEvery=<size>", set_number<&O::collection_trigger, 0, SIZE_MAX>, "bytes allocated between collections"},
    {"-XX:+UseLoadBarrier", set_switch<&O::load_barrier>, "test loaded references; off needs -XX:+UseEpsilonGC"},
    {"-XX:+UseStoreBarrier", set_switch<&O::store_barrier>, "test overwritten references; likewise"},
    {"-XX:HashSeed=<n>", set_number<&O::hash_seed, 0, SIZE_MAX>, "pick the sequence of identity hashes"},
    {"-XX:+UseEpsilonGC", set_switch<&O::use_epsilon_gc>, "never collect"},
    {"-XX:+StressGC", set_switch<&O::stress_gc>, "collect all the time"},
    {"-XX:+VerifyHeap", set_switch<&O::verify_heap>, "check the heap in each cycle"},
    {"-XX:+DisableExplicitGC", set_switch<&O::explicit_gc, false>, "ignore System.gc()"},
    {"--finalization=disabled", set<&O::finalization, false>, "never run finalizers"},
    {"--finalization=enabled", set<&O::finalization, true>},

    {"-XX:StartFlightRecording", add_text<&O::flight_recordings>},
    {"-XX:StartFlightRecording:<parameters>", add_text<&O::flight_recordings>, "record the run in a .jfr file"},
    {"-XX:StartFlightRecording=<parameters>", add_text<&O::flight_recordings>},
    {"-XX:FlightRecorderOptions:<parameters>", add_text<&O::flight_recorder_options>, "configure the recorder"},
    {"-XX:FlightRecorderOptions=<parameters>", add_text<&O::flight_recorder_options>},
    {"-XX:+HeapDumpOnOutOfMemoryError", set_switch<&O::dumps_heap_when_full>, "dump the heap when it first runs out"},
    {"-XX:HeapDumpPath=<path>", set_text<&O::heap_dump_path>, "the file or folder for that"},
    {"-XX:+ExitOnOutOfMemoryError", set_switch<&O::exits_when_full>, "then exit with the code 3"},
    {"-XX:+CrashOnOutOfMemoryError", set_switch<&O::crashes_when_full>, "then abort"},
    {"-XX:+DisableAttachMechanism", set_switch<&O::allows_attach, false>, "keep jcmd and its like out"},
    {"-XX:+StartAttachListener", set_switch<&O::starts_attach_listener>, "open their socket at once"},
    {"-XX:+UsePerfData", set_switch<&O::perf_data>, "let jps find the VM (on)"},
    {"-XX:+PerfDisableSharedMem", set_switch<&O::perf_data, false>},
    {"-Xlog:gc", set<&O::log_gc, true>, "print a line for each collection"},
    {"-Xlog:gc*", set<&O::log_gc, true>},
    {"-XX:+PrintGC", set_switch<&O::log_gc>},
    {"-XX:+PrintGCDetails", set_switch<&O::log_gc>},
    {"-verbose:gc", set<&O::log_gc, true>},
    {"-verbose:class", set<&O::verbose_class, true>, "print a line for each class loaded"},
    {"-verbose", set<&O::verbose_class, true>},

    {"-D<name>=<value>", define_property, "set a system property"},
    {"-ea", add_assertion_rule<true>, "enable assertions outside the boot loader"},
    {"-ea:<class or package...>", add_assertion_rule<true>, "enable assertions there"},
    {"-da", add_assertion_rule<false>, "disable assertions outside the boot loader"},
    {"-da:<class or package...>", add_assertion_rule<false>, "disable assertions there"},
    {"-esa", set<&O::system_assertions, true>, "enable assertions in the boot loader"},
    {"-dsa", set<&O::system_assertions, false>, "disable assertions in the boot loader"},
    {"-enableassertions", add_assertion_rule<true>},
    {"-enableassertions:<name>", add_assertion_rule<true>},
    {"-disableassertions", add_assertion_rule<false>},
    {"-disableassertions:<name>", add_assertion_rule<false>},
    {"-enablesystemassertions", set<&O::system_assertions, true>},
    {"-disablesystemassertions", set<&O::system_assertions, false>},
    {"--enable-preview", set<&O::enable_preview, true>, "allow classes that use preview features"},
    {"-Xbootclasspath/a:<path>", append_to_boot_class_path, "append to the boot class path"},
    {"-Xverify:all", set_verification<true, true>, "verify boot classes too"},
    {"-Xverify", set_verification<true, true>},
    {"-Xverify:remote", set_verification<false, true>},
    {"-Xverify:none", set_verification<false, false>, "verify nothing"},
    {"-noverify", set_verification<false, false>},
    {"-XX:+ShowCodeDetailsInExceptionMessages", set_switch<&O::helpful_null_messages>, "say what was null (on)"},
    {"-Xrs", set<&O::reduce_signal_usage, true>, "leave HUP, INT, QUIT and TERM alone"},

    {"--module-path=<path>", set_property<"jdk.module.path">, "where to find modules"},
    {"--upgrade-module-path=<path>", set_property<"jdk.module.upgrade.path">, "modules that replace the JDK's"},
    {"--limit-modules=<modules>", set_property<"jdk.module.limitmods">, "limit the observable modules"},
    {"--add-modules=<modules>", add_numbered_property<"jdk.module.addmods">, "further root modules"},
    {"--add-reads=<module>=<modules>", add_numbered_property<"jdk.module.addreads">, "let a module read others"},
    {"--add-exports=<package>=<modules>", add_numbered_property<"jdk.module.addexports">, "export module/package"},
    {"--add-opens=<package>=<modules>", add_numbered_property<"jdk.module.addopens">, "open module/package"},
    {"--patch-module=<module>=<path>", add_numbered_property<"jdk.module.patch">, "override a module's classes"},
    {"--enable-native-access=<modules>", add_numbered_property<"jdk.module.enable.native.access">,
     "allow native code"},
    {"--illegal-native-access=<mode>", set_property<"jdk.module.illegal.native.access">, "allow, warn or deny"},
    {"--sun-misc-unsafe-memory-access=<mode>", set_property<"sun.misc.unsafe.memory.access">,
     "allow, warn, debug or deny"},

    {"-Xhelp", ask_for_help, "print this list"},
    {"-XX:+PrintFlagsFinal", set_switch<&O::print_flags>, "print the value of each flag"},
    {"-XX:+IgnoreUnrecognizedVMOptions", accept, "skip unknown options"},
    {"-XX:+UnlockDiagnosticVMOptions", accept},
    {"-XX:+UnlockExperimentalVMOptions", accept},
    {"-agentlib:<library>", accept, "load a JVMTI agent by name, with =options"},
    {"-agentpath:<library>", accept, "the same by its path"},
    {"-javaagent:<jar>", add_java_agent, "load a java.lang.instrument agent, with =options"},
    {"-Xrun<library>", accept},
    {"-XX:+EnableDynamicAgentLoading", accept, "let tools load agents with no warning, or with -, not at all"},
};

constexpr std::string_view kForeignPrefixes[] = {
    "-Xshare:", "-Xmn", "-Xnoclassgc", "-Xcheck:jni", "-Xlog:", "-Xloggc:", "-verbose:", "-XX:G1", "-XX:Z", "-XX:Tier",
    "-Xdebug", "--illegal-access="};

constexpr std::string_view kForeignFlags[] = {
    "UseG1GC", "UseParallelGC", "UseSerialGC", "UseZGC", "UseShenandoahGC", "ZGenerational", "MaxGCPauseMillis",
    "ParallelGCThreads", "NewSize", "MaxNewSize", "NewRatio", "SurvivorRatio", "MaxTenuringThreshold",
    "GCTimeRatio", "MinHeapFreeRatio", "MaxHeapFreeRatio", "SoftMaxHeapSize", "InitialRAMPercentage",
    "MinRAMPercentage", "InitiatingHeapOccupancyPercent", "UseGCOverheadLimit", "ParallelRefProcEnabled",
    "ExplicitGCInvokesConcurrent", "SoftRefLRUPolicyMSPerMB", "UseStringDeduplication", "AlwaysPreTouch", "UseNUMA",
    "UseLargePages", "UseTransparentHugePages", "UseCompressedOops", "UseCompressedClassPointers",
    "UseCompactObjectHeaders", "MetaspaceSize", "MaxMetaspaceSize", "CompressedClassSpaceSize", "TieredCompilation",
    "CICompilerCount", "InitialCodeCacheSize", "MaxInlineSize", "MaxInlineLevel",
    "OmitStackTraceInFastThrow", "DebugNonSafepoints", "PreserveFramePointer", "SharedArchiveFile",
    "AutoCreateSharedArchive", "UseContainerSupport",
    "MinHeapSize", "AlwaysActAsServerClassMachine", "NativeMemoryTracking", "UseCodeCacheFlushing", "AOTCache",
    "OptimizeStringConcat", "UseCondCardMark", "UseAdaptiveSizePolicy", "StringTableSize", "FlightRecorder",
    "ErrorFile"};
// clang-format on

}  // namespace

std::span<const OptionRow> option_table() { return kTable; }

std::string_view flag_in(std::string_view argument) {
  argument.remove_prefix(std::size("-XX:") - 1);
  if (argument.starts_with('+') || argument.starts_with('-')) argument.remove_prefix(1);
  return argument;
}

bool is_foreign_tuning_option(std::string_view argument) {
  if (std::ranges::contains(kForeignFlags, flag_name_in(argument))) return true;
  return std::ranges::any_of(kForeignPrefixes, [&](std::string_view prefix) { return argument.starts_with(prefix); });
}

std::string option_help() {
  std::string text;
  for (const OptionRow& row : kTable) {
    if (!row.help.empty()) text += format("  {:<41}{}\n", row.pattern, row.help);
  }
  return text;
}

std::string final_flags(const CommandLine& line, const CommandLine& plain) {
  std::map<std::string_view, std::string> by_name;
  for (const OptionRow& row : kTable) {
    const std::string_view name = flag_name_in(row.pattern);
    if (row.apply.show == nullptr || name.empty()) continue;
    const FlagValue value = row.apply.show(line);
    const auto names_it = [&](std::string_view argument) { return flag_name_in(argument) == name; };
    const bool is_given =
        value.text != row.apply.show(plain).text || std::ranges::any_of(line.options.arguments, names_it);
    by_name[name] = format("{:>9} {:<40} = {:<41} {{product}} {{{}}}\n", value.type, name, value.text,
                           is_given ? "command line" : "default");
  }
  std::string text = "[Global flags]\n";
  for (const auto& [name, row] : by_name) text += row;
  return text;
}

}  // namespace godwit::boot
