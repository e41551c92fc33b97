#include "jfr/leaks/report.h"

#include <limits>

#include "jfr/events/commit.h"
#include "vm/classfile/modified_utf8.h"

namespace godwit::jfr {
namespace {

template <TypeName Name, typename... Values>
ConstantKey add_constant(const Values&... values) {
  const ConstantKey key = ConstantKey::make();
  commit_constant<Name>(key, values...);
  return key;
}

Text text_or_null(const std::string& text) { return text.empty() ? Text{} : Text{Text::Form::kUtf8, text}; }

/// Writes each object and root once.
class Report {
 public:
  void add(const Sample& sample, const NamedObject& object) {
    commit<"jdk.OldObjectSample">(now_, 0, info_of(sample.thread.get()), sample.stack.raw(), sample.time, sample.size,
                                  now_ - sample.time, sample.heap_used, key_of_chain(object),
                                  object.length.value_or(std::numeric_limits<std::int32_t>::min()),
                                  key_of(object.root));
  }

 private:
  ConstantKey key_of_chain(const NamedObject& first) {
    std::vector<const NamedObject*> missing;
    for (const NamedObject* object = &first; object != nullptr && !keys_.contains(object); object = object->holder) {
      missing.push_back(object);
    }
    for (; !missing.empty(); missing.pop_back()) {
      const NamedObject& object = *missing.back();
      const ConstantKey referrer = object.holder == nullptr ? ConstantKey{} : add_referrer(object);
      keys_[&object] =
          add_constant<"jdk.types.OldObject">(object.address, object.type, text_or_null(object.description), referrer);
    }
    return keys_.at(&first);
  }

  ConstantKey add_referrer(const NamedObject& held) {
    ConstantKey array;
    ConstantKey field;
    if (held.index) {
      array = add_constant<"jdk.types.OldObjectArray">(*held.holder->length, *held.index);
    } else {
      ConstantKey& known = fields_[{held.field, held.modifiers}];
      if (known.value == 0) {
        known = add_constant<"jdk.types.OldObjectField">(vm::to_standard_utf8(held.field), held.modifiers);
      }
      field = known;
    }
    const std::size_t skipped = std::min<std::size_t>(held.skipped, std::numeric_limits<std::int32_t>::max());
    return add_constant<"jdk.types.Reference">(array, field, keys_.at(held.holder), skipped);
  }

  ConstantKey key_of(const NamedRoot* root) {
    if (root == nullptr) return {};
    ConstantKey& key = keys_[root];
    if (key.value == 0) {
      key = add_constant<"jdk.types.OldObjectGcRoot">(text_or_null(root->description), root->system, root->type);
    }
    return key;
  }

  const Nanos now_ = monotonic_now();
  HashMap<const void*, ConstantKey, PointerHash> keys_;
  std::map<std::pair<std::string_view, std::uint16_t>, ConstantKey> fields_;
};

}  // namespace

void report_samples(std::span<Sample* const> samples, const Chains& chains, Nanos tested_until) {
  Report report;
  std::deque<NamedObject> unchained;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const Sample& sample = *samples[index];
    if (const NamedObject* chain = chains.of_target(index)) {
      report.add(sample, *chain);
    } else if (sample.time < tested_until && !chains.is_complete()) {
      vm::Object* object = sample.object->peek_weak(gc::Strength::kPhantom);
      if (object == nullptr) continue;
      report.add(sample, unchained.emplace_back(name_object(*object, [](gc::Slot& slot) { return slot.load(); })));
    }
  }
}

}  // namespace godwit::jfr
