#include "jfr/control/settings_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <pugixml.hpp>
#include <stdexcept>

#include "base/options.h"
#include "base/text/format.h"
#include "base/text/system_files.h"
#include "base/text/words.h"

namespace godwit::jfr {
namespace {

using Node = pugi::xml_node;

std::string_view attribute(Node node, const char* name) { return trimmed(node.attribute(name).value()); }
std::string_view text_of(Node node) { return trimmed(node.text().get()); }
bool is(Node node, std::string_view kind) { return node.name() == kind; }

/// The options and conditions of a file's <control> element, once the user has set some of the options.
class Controls {
 public:
  Controls(Node control, const Choices& options) : control_(control), options_(options) {}

  /// Nothing unless it depends on an option that was set: otherwise the file's own values stand.
  std::optional<std::string_view> changed_value(std::string_view name) {
    has_met_change_ = false;
    const std::optional<std::string_view> value = value_of(name, 0);
    return has_met_change_ ? value : std::nullopt;
  }

 private:
  static constexpr int kDeepest = 32;

  std::optional<std::string_view> value_of(std::string_view name, int depth) {
    if (const auto option = options_.find(name); option != options_.end()) {
      has_met_change_ = true;
      return option->second;
    }
    // Several conditions may share a name. The first that yields a value decides.
    for (const Node node : control_.children()) {
      if (attribute(node, "name") != name || depth > kDeepest) continue;
      if (is(node, "selection"))
        return text_of(node.find_child_by_attribute("name", node.attribute("default").value()));
      if (!is(node, "condition")) return text_of(node);
      const pugi::xml_attribute result = node.attribute(holds(node.first_child(), depth + 1) ? "true" : "false");
      if (!result.empty()) return result.value();
    }
    return std::nullopt;
  }

  bool holds(Node expression, int depth) {
    if (depth > kDeepest) return false;
    if (is(expression, "test")) {
      const std::string_view name = attribute(expression, "name");
      const Node selection = control_.find_child_by_attribute("selection", "name", std::string(name).c_str());
      // The JDK's own files compare with an option's text in some places, and with its name in others.
      const Node named = selection.find_child_by_attribute("name", expression.attribute("value").value());
      return value_of(name, depth) == (named.empty() ? attribute(expression, "value") : text_of(named));
    }
    int total = 0;
    int held = 0;
    for (const Node part : expression.children()) {
      ++total;
      held += holds(part, depth + 1) ? 1 : 0;
    }
    if (is(expression, "not")) return held == 0;
    return is(expression, "and") ? held == total : held != 0;
  }

  Node control_;
  const Choices& options_;
  bool has_met_change_ = false;
};

std::string selected_text(Node selection, const Parameter& option) {
  std::string names;
  for (const Node each : selection.children("option")) {
    if (attribute(each, "name") == option.value) return std::string(text_of(each));
    names += format("{}{}", names.empty() ? "one of " : ", ", attribute(each, "name"));
  }
  option.expected(names);
}

}  // namespace

SettingsFile::SettingsFile(std::string_view name) : document_(std::make_unique<pugi::xml_document>()) {
  path_ = format("{}/lib/jfr/{}{}", options().java_home, name, name.ends_with(".jfc") ? "" : ".jfc");
  is_jdks_ = !name.contains('/') && access(path_.c_str(), F_OK) == 0;
  if (!is_jdks_) path_ = name;
  if (access(path_.c_str(), R_OK) != 0)
    refuse(format("cannot read the settings file '{}': {}", path_, strerrordesc_np(errno)));
  if (struct stat status{}; stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
    refuse(format("cannot read the settings file '{}': it is not a regular file", path_));

  const pugi::xml_parse_result result = document_->load_file(path_.c_str());
  if (result.status != pugi::status_ok) fail(result.offset, result.description());
  const Node root = document_->document_element();
  if (!is(root, "configuration")) fail(root.offset_debug(), format("expected <configuration>, not <{}>", root.name()));
  if (const std::string_view version = attribute(root, "version"); !version.empty() && !version.starts_with("2.")) {
    fail(root.offset_debug(), format("the version must be 2.0, not '{}'", version));
  }
}

SettingsFile::~SettingsFile() = default;

void SettingsFile::fail(std::ptrdiff_t offset, std::string_view reason) const {
  // The parser counts in UTF-8, so the zero bytes of UTF-16 are left out.
  std::string text = read_system_file(path_);
  std::erase(text, '\0');
  const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, offset), '\n');
  refuse(format("the settings file '{}', line {}: {}", path_, line, reason));
}

bool SettingsFile::set_option(const Parameter& option) {
  const std::string name(option.key);
  const Node input = document_->document_element().child("control").find_child_by_attribute("name", name.c_str());
  if (input.empty() || is(input, "condition")) return false;
  if (attribute(input, "contentType") == "timespan") option.limit();
  if (is(input, "flag")) option.flag();
  options_[name] = is(input, "selection") ? selected_text(input, option) : std::string(option.value);
  return true;
}

void SettingsFile::add_to(Choices& choices) const {
  const Node root = document_->document_element();
  Controls controls(root.child("control"), options_);
  for (const Node event : root.children("event")) {
    if (attribute(event, "name").empty()) fail(event.offset_debug(), "an <event> lacks its name");
    const std::optional<TypeIndex> type = find_event(attribute(event, "name"));
    for (const Node setting : event.children("setting")) {
      if (attribute(setting, "name").empty()) fail(setting.offset_debug(), "a <setting> lacks its name");
      const std::string key = format("{}#{}", attribute(event, "name"), attribute(setting, "name"));
      std::string_view value = text_of(setting);
      if (!options_.empty()) value = controls.changed_value(attribute(setting, "control")).value_or(value);
      try {
        EventSettings checked;
        if (type) apply_choice(kSchema[*type], {key, value}, checked);
      } catch (const std::runtime_error& error) {
        fail(setting.offset_debug(), error.what());
      }
      choices[key] = value;
    }
  }
  // The JDK's files know no "godwit." event, so they turn all of those on.
  for (const Type& type : kSchema) {
    const bool is_added = is_jdks_ && type.is_event() && type.name.starts_with("godwit.");
    if (is_added) choices.try_emplace(format("{}#enabled", type.name), "true");
  }
}

}  // namespace godwit::jfr
