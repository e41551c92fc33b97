#include "jfr/leaks/saved_stack.h"

#include <algorithm>

#include "jfr/control/controller.h"
#include "vm/classes/unloading/unloading.h"

namespace godwit::jfr {

struct Epitaph : Pinned {
  Epitaph(const vm::Method& dead, vm::Bci bci)
      : class_name(dead.holder->name), name(dead.name()), descriptor(dead.descriptor()) {
    holder.name = class_name;
    holder.access = dead.holder->access;
    holder.is_hidden = dead.holder->is_hidden;
    info.name = name;
    info.descriptor = descriptor;
    info.access = dead.info->access;
    info.hints = dead.info->hints;
    method.holder = &holder;
    method.info = &info;
    if (const int number = dead.line_at(bci); number >= 0) {
      line.line = number;
      code.lines = {&line, 1};
      info.code = &code;
    }
  }

  const std::string class_name;
  const std::string name;
  const std::string descriptor;
  vm::Class holder;
  vm::LineNumber line{};
  vm::Code code{};
  vm::MethodInfo info{};
  vm::Method method{};
};

std::shared_ptr<Epitaph> Graveyard::epitaph_of(const vm::Activation& frame) {
  std::shared_ptr<Epitaph>& epitaph = fresh_[{frame.method, frame.bci}];
  if (epitaph == nullptr) epitaph = all_.emplace_back(std::make_shared<Epitaph>(*frame.method, frame.bci));
  return epitaph;
}

std::vector<std::shared_ptr<Epitaph>> Graveyard::sweep() {
  fresh_.clear();
  const auto tail = std::ranges::partition(all_, [](const auto& each) { return each.use_count() > 1; });
  std::vector<std::shared_ptr<Epitaph>> unused(std::from_range, tail);
  all_.erase(tail.begin(), tail.end());
  return unused;
}

void Graveyard::forget(std::span<const std::shared_ptr<Epitaph>> unused) {
  if (unused.empty()) return;
  std::vector<vm::Class*> classes;
  classes.reserve(unused.size());
  for (const std::shared_ptr<Epitaph>& epitaph : unused) classes.push_back(&epitaph->holder);
  Controller::get().writer().forget({classes, {}, {}});
}

void SavedStack::outlive(std::span<vm::Class* const> sorted_dead_classes, Graveyard& graveyard) {
  if (words_.empty()) return;
  std::vector<Word> expanded{0};
  for_each_activation(words_, [&](vm::Activation frame) {
    if (std::ranges::binary_search(sorted_dead_classes, frame.method->holder)) {
      frame.method = &epitaphs_.emplace_back(graveyard.epitaph_of(frame))->method;
    }
    expanded.push_back(pack_frame(frame));
    return expanded.size() < Stack::max_depth + 2;
  });
  words_ = std::move(expanded);
}

}  // namespace godwit::jfr
