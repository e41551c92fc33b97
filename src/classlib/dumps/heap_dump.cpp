// An object's id is its address, which does not change in the pause, and a class's is that of its mirror. Names and
// classes must come before the heap, so the heap is walked twice.
#include "classlib/dumps/heap_dump.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstring>
#include <set>
#include <stdexcept>
#include <utility>

#include "base/text/format.h"
#include "classlib/dumps/hprof_file.h"
#include "vm/classes/loader.h"
#include "vm/objects/allocation.h"
#include "vm/objects/backtrace.h"
#include "vm/objects/heap_walk.h"
#include "vm/objects/known.h"
#include "vm/threads/safepoint.h"

namespace godwit::classlib {
namespace {

using vm::Class;
using vm::Field;
using vm::Object;
using vm::Type;
using Record = HprofFile::Record;
using Entry = HprofFile::HeapEntry;

/// The serial number of the trace that every object has. Those of threads follow.
constexpr Word kEmptyTrace = 1;

Word code_of(Type type) {
  constexpr std::array<Word, vm::kTypeCount> kCodes{0, 4, 8, 5, 9, 10, 11, 6, 7, 2};
  return kCodes[std::to_underlying(type)];
}

std::size_t size_of(Type type) { return std::size_t{1} << vm::size_shift_of(type); }
bool is_static(const Field& field) { return field.is(vm::Access::kStatic); }
Word id_of(const Class* type) { return type == nullptr ? 0 : address_of(type->mirror()); }

/// Null for any other object. The mirror of a primitive type is written as an instance.
Class* class_mirrored_by(Object* object) {
  if (&Class::of(object) != &vm::known::class_class.get()) return nullptr;
  Class* type = vm::known::mirror_class.get(object);
  return type == nullptr || type->is_primitive() ? nullptr : type;
}

/// Visits the fields of an instance in the order of the file format: a subclass's first.
template <typename Visit>
void for_each_instance_field(const Class& type, Visit visit) {
  for (const Class* each = &type; each != nullptr; each = each->super) {
    for (const Field& field : each->fields) {
      if (!is_static(field)) visit(field);
    }
  }
}

class HeapDump {
 public:
  explicit HeapDump(HprofFile& file) : file_(file) {}

  void write() {
    vm::for_each_reachable_object([&](Object* object) {
      if (const Class* type = class_mirrored_by(object)) declare(*type);
    });
    file_.begin(Record::kTrace).u4(kEmptyTrace).u4(0).u4(0);
    std::vector<vm::Thread*> threads = vm::paused_threads();
    std::erase_if(threads, [](const vm::Thread* thread) { return thread->carrier_thread == nullptr; });
    for (std::size_t index = 0; index < threads.size(); ++index) write_trace(*threads[index], index + 1);
    for (const Class* type : classes_) write_class(*type);
    vm::for_each_reachable_object([&](Object* object) { write_object(object); });
    for (std::size_t index = 0; index < threads.size(); ++index) write_roots(*threads[index], index + 1);
    write_other_roots();
    write_native_roots();
  }

 private:
  void declare(const Class& type) {
    const Word name = file_.id_of_text(std::string(type.name));
    classes_.push_back(&type);
    serials_[&type] = classes_.size();
    file_.begin(Record::kClass).u4(classes_.size()).id(id_of(&type)).u4(kEmptyTrace).id(name);
    for (const Field& field : type.fields) file_.id_of_text(std::string(field.name()));
  }

  void write_trace(const vm::Thread& thread, Word serial) {
    const Word first = frame_count_ + 1;
    for (const auto& [method, bci] : vm::trace_of(thread)) {
      if (!serials_.contains(method->holder)) continue;
      const vm::ClassFile& source = *method->holder->file;
      const Word name = file_.id_of_text(std::string(method->name()));
      const Word descriptor = file_.id_of_text(std::string(method->descriptor()));
      const Word file_name = file_.id_of_text(
          std::string(source.source_file != 0 ? source.pool.utf8(source.source_file) : "Unknown Source"));
      constexpr int kNativeLine = -3;
      file_.begin(Record::kFrame).id(++frame_count_).id(name).id(descriptor).id(file_name).u4(serials_[method->holder]);
      file_.u4(method->is(vm::Access::kNative) ? kNativeLine : method->line_at(bci));
    }
    file_.begin(Record::kTrace).u4(kEmptyTrace + serial).u4(serial).u4(frame_count_ + 1 - first);
    for (Word frame = first; frame <= frame_count_; ++frame) file_.id(frame);
  }

  /// `holder` is null for a static field.
  void write_value(Object* holder, Address offset, Type type) {
    void* place = pointer_to<void>(address_of(holder) + offset);
    Word value = 0;
    if (type == Type::kRef) {
      value = address_of(vm::reference_in(holder, *static_cast<gc::Slot*>(place)));
    } else {
      std::memcpy(&value, place, size_of(type));
    }
    file_.number(value, size_of(type));
  }

  static Word size_of_fields(const Class& type) {
    Word size = 0;
    for_each_instance_field(type, [&](const Field& field) { size += size_of(field.type); });
    return size;
  }

  void write_class(const Class& type) {
    file_.begin(Entry::kClass)
        .id(id_of(&type))
        .u4(kEmptyTrace)
        .id(id_of(type.super))
        .id(address_of(type.loader->object()));
    file_.id(0).id(0).id(0).id(0).u4(size_of_fields(type)).u2(0);  // No signers, protection domain or constants.
    const std::size_t static_count = std::ranges::count_if(type.fields, is_static);
    for (const bool statics : {true, false}) {
      file_.u2(statics ? static_count : type.fields.size() - static_count);
      for (const Field& field : type.fields) {
        if (is_static(field) != statics) continue;
        file_.id(file_.id_of_text(std::string(field.name()))).u1(code_of(field.type));
        if (statics) write_value(nullptr, field.offset, field.type);
        if (statics) static_fields_.insert(field.offset);
      }
    }
    if (!type.is_mortal()) file_.begin(Entry::kClassRoot).id(id_of(&type));
  }

  void write_object(Object* object) {
    const Class& type = Class::of(object);
    if (type.is_array()) return write_array(static_cast<vm::Array*>(object), type);
    if (class_mirrored_by(object) != nullptr) return;
    file_.begin(Entry::kInstance).id(address_of(object)).u4(kEmptyTrace).id(id_of(&type)).u4(size_of_fields(type));
    for_each_instance_field(type, [&](const Field& field) { write_value(object, field.offset, field.type); });
  }

  /// One that the format has no room for is cut short.
  void write_array(vm::Array* array, const Class& type) {
    const Type element = type.component->type;
    const std::size_t length = std::min<std::size_t>(array->length, HprofFile::kLargestEntry / size_of(element));
    const bool holds_references = element == Type::kRef;
    file_.begin(holds_references ? Entry::kReferenceArray : Entry::kPrimitiveArray);
    file_.id(address_of(array)).u4(kEmptyTrace).u4(length);
    holds_references ? file_.id(id_of(&type)) : file_.u1(code_of(element));
    for (std::size_t index = 0; index < length; ++index) {
      write_value(array, vm::Array::kDataOffset + index * size_of(element), element);
    }
  }

  void write_roots(vm::Thread& thread, Word serial) {
    constexpr Word kUnknownFrame = ~Word{0};
    file_.begin(Entry::kThreadRoot).id(address_of(thread.carrier_thread)).u4(serial).u4(kEmptyTrace + serial);
    thread.visit_roots(
        [&](Object* object) { file_.begin(Entry::kLocalRoot).id(address_of(object)).u4(serial).u4(kUnknownFrame); });
  }

  /// Static fields are left out, so that a path to a root leads through their class and shows their name.
  void write_other_roots() {
    vm::heap().strong_roots().for_each_chunk([&](std::span<gc::Slot> slots) {
      for (gc::Slot& slot : slots) {
        Object* object = slot.load();
        if (object == nullptr || static_fields_.contains(address_of(&slot)) || class_mirrored_by(object) != nullptr)
          continue;
        file_.begin(Entry::kOtherRoot).id(address_of(object));
      }
    });
  }

  void write_native_roots() {
    vm::heap().native_roots().for_each_chunk([&](std::span<gc::Slot> slots) {
      for (gc::Slot& slot : slots) {
        if (Object* object = slot.load()) file_.begin(Entry::kNativeRoot).id(address_of(object)).id(address_of(&slot));
      }
    });
  }

  HprofFile& file_;
  std::vector<const Class*> classes_;
  HashMap<const Class*, Word, PointerHash> serials_;
  std::set<Address> static_fields_;
  Word frame_count_ = 0;
};

[[noreturn]] void fail(const std::string& path, int error) {
  throw std::runtime_error(format("Unable to create {}: {}", path, std::strerror(error)));
}

}  // namespace

std::string dump_heap(const std::string& path, bool overwrites) {
  const Nanos start = monotonic_now();
  struct stat status{};
  if (overwrites && lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) unlink(path.c_str());
  Descriptor descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!descriptor) fail(path, errno);
  HprofFile file(std::move(descriptor));
  vm::pause_all([&] { HeapDump(file).write(); });
  if (const int error = file.finish()) {
    unlink(path.c_str());
    fail(path, error);
  }
  return format("Heap dump file created [{} bytes in {:.3f} secs]\n", file.size(),
                static_cast<double>(monotonic_now() - start) / kNanosPerSecond);
}

}  // namespace godwit::classlib
