#include "jfr/api/views.h"

#include "base/text/format.h"
#include "jfr/api/java_values.h"
#include "jfr/control/controller.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"

namespace godwit::jfr {
namespace {

using vm::Handle;
using vm::KnownField;
using vm::KnownMethod;
using vm::Object;

constexpr std::string_view kConfiguration = "jdk/jfr/internal/query/Configuration";
constexpr std::string_view kLines = "jdk/jfr/internal/util/Output$LinePrinter";
constexpr std::string_view kStream = "jdk/jfr/consumer/EventStream";
constexpr std::string_view kViews = "jdk/jfr/internal/query/ViewPrinter";

Handle configuration_for(const View& view, Handle output) {
  const Handle configuration = KnownMethod(kConfiguration, "<init>", "()V").construct();
  const auto set = [&]<typename Value>(std::string_view field, Value value) {
    KnownField<Value>(kConfiguration, field).set(configuration.get(), value);
  };
  set("output", output.get());
  set("width", view.width);
  set("cellHeight", view.cell_height);
  set("verbose", view.shows_query);
  if (view.cuts_beginnings) {
    constexpr std::string_view kTruncate = "jdk/jfr/internal/query/Configuration$Truncate";
    vm::KnownClass(kTruncate).initialized();
    set("truncate", KnownField<Object*>(kTruncate, "BEGINNING").get(nullptr));
  }
  return configuration;
}

void print_report(const RecordingPlan& plan) {
  Controller::get().with_recording(plan.id, [](Recording& recording) { Controller::get().stop(recording); });
  for (const std::string& name : plan.parameters.reports) {
    const Handle text = string_of(render_view(plan.destination, {name}));
    const Handle out(KnownField<Object*>("java/lang/System", "out").get(nullptr));
    KnownMethod("java/io/PrintStream", "print", "(Ljava/lang/String;)V").call(out, text);
  }
}

}  // namespace

std::string render_view(const std::string& path, const View& view) {
  try {
    const Handle output = KnownMethod(kLines, "<init>", "()V").construct();
    const Handle configuration = configuration_for(view, output);
    const auto stream = KnownMethod(kStream, "openFile", "(Ljava/nio/file/Path;)Ljdk/jfr/consumer/EventStream;")
                            .call<Handle>(make_path(path));
    KnownMethod close(kStream, "close", "()V");
    try {
      const Handle views =
          KnownMethod(kViews, "<init>", "(Ljdk/jfr/internal/query/Configuration;Ljdk/jfr/consumer/EventStream;)V")
              .construct(configuration, stream);
      KnownMethod(kViews, "execute", "(Ljava/lang/String;)V").call(views, string_of(view.name));
    } catch (const vm::JavaException&) {
      const std::string reason = take_thrown_message();
      close.call(stream);
      refuse(reason);
    }
    close.call(stream);
    std::string text;
    const auto lines = KnownMethod(kLines, "getLines", "()Ljava/util/List;").call<Handle>(output);
    for (const Handle line : elements_of_collection(lines)) text += native_text(line.get()) + "\n";
    return text;
  } catch (const vm::JavaException&) {
    refuse(take_thrown_message());
  }
}

void print_reports() {
  for (const auto& [plan, state] : Controller::get().list_recordings()) {
    if (plan.parameters.reports.empty() || state != Recording::State::kRunning) continue;
    std::string failure;
    try {
      print_report(plan);
      continue;
    } catch (const std::runtime_error& error) {
      failure = error.what();
    } catch (const vm::JavaException&) {
      failure = take_thrown_message();
    }
    print_error_line(format("Godwit: warning: no report on recording {}: {}", plan.name(), failure));
  }
}

}  // namespace godwit::jfr
