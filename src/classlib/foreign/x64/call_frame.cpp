#include "classlib/foreign/x64/call_frame.h"

#include "codegen/x64/assembler.h"
#include "vm/objects/known.h"

namespace godwit::classlib::call_frame {
namespace {

namespace x86 = asmjit::x86;

using codegen::Assembler;
using x86::rbp;
using x86::rsp;

constexpr std::string_view kStorage = "jdk/internal/foreign/abi/VMStorage";
enum class StorageType : std::int8_t { kGeneral = 0, kVector = 1, kStack = 3, kForTheVm = 4 };

constinit vm::KnownField<StorageType> storage_type{kStorage, "type"};
constinit vm::KnownField<Place> storage_index{kStorage, "indexOrOffset"};

/// A variadic function learns from rax how many vector registers it has been given.
constexpr std::array kArgumentRegisters{x86::rdi, x86::rsi, x86::rdx, x86::rcx, x86::r8, x86::r9, x86::rax};
constexpr std::array kResultRegisters{x86::rax, x86::rdx};
constexpr Place kArgumentVectors = 8;
constexpr Place kResultVectors = 2;

Place place_of(vm::Object* storage) {
  const Place index = storage_index.get(storage);
  switch (storage_type.get(storage)) {
    case StorageType::kGeneral: return index;
    case StorageType::kVector: return kFirstVector + index;
    case StorageType::kStack: return kFirstOnStack + index / kWordSize;
    case StorageType::kForTheVm: return kFunction + index;
  }
  fatal("a foreign function has a value in a register that System V does not use");
}

x86::Mem word_in(const x86::Gp& frame, Place place) { return codegen::word_at(frame, place * kWordSize); }

void load(Assembler& as, const x86::Gp& frame, std::span<const x86::Gpq> general, Place vectors) {
  for (const x86::Gpq& each : general) as.mov(each, word_in(frame, each.id()));
  for (Place each = 0; each < vectors; ++each) as.vmovsd(x86::xmm(each), word_in(frame, kFirstVector + each));
}

void store(Assembler& as, const x86::Gp& frame, std::span<const x86::Gpq> general, Place vectors) {
  for (const x86::Gpq& each : general) as.mov(word_in(frame, each.id()), each);
  for (Place each = 0; each < vectors; ++each) as.vmovsd(word_in(frame, kFirstVector + each), x86::xmm(each));
}

void write_downcall(Assembler& as) {
  const x86::Gpq frame = x86::rbx;
  const x86::Gpq words_left = x86::rsi;
  as.push(rbp);
  as.mov(rbp, rsp);
  as.push(frame);
  as.push(frame);  // Keeps the stack aligned.
  as.mov(frame, x86::rdi);

  const asmjit::Label pushed = as.newLabel();
  const asmjit::Label next_word = as.here();
  as.dec(words_left);
  as.js(pushed);
  as.push(x86::qword_ptr(frame, words_left, 3, kFirstOnStack * kWordSize));
  as.jmp(next_word);
  as.bind(pushed);

  load(as, frame, kArgumentRegisters, kArgumentVectors);
  as.call(word_in(frame, kFunction));
  store(as, frame, kResultRegisters, kResultVectors);
  as.mov(frame, x86::qword_ptr(rbp, -static_cast<int>(kWordSize)));
  as.leave();
  as.ret();
}

}  // namespace

std::vector<Place> places_of(vm::Object* storages) {
  std::vector<Place> places;
  for (gc::Slot& element : static_cast<vm::Array*>(storages)->elements<gc::Slot>()) {
    vm::Object* storage = element.load();
    places.push_back(storage == nullptr ? Place{places.back()} : place_of(storage));
  }
  return places;
}

// Threads that race here may each make one.
DowncallStub downcall_stub() {
  static std::atomic<Address> stub = 0;
  if (stub == 0) {
    Assembler as;
    write_downcall(as);
    if (as.install()) stub = as.begin();
  }
  return std::bit_cast<DowncallStub>(stub.load());
}

std::optional<Stub> make_upcall_stub(void (*receive)(Word*, const void*), const void* data) {
  constexpr Place kOwnWords = kFirstOnStack - 2;
  static_assert(kOwnWords % 2 == 0, "the stack stays aligned");
  Assembler as;
  as.push(rbp);
  as.mov(rbp, rsp);
  as.sub(rsp, kOwnWords * kWordSize);
  store(as, rsp, kArgumentRegisters, kArgumentVectors);
  as.mov(x86::rdi, rsp);
  as.load_constant(x86::rsi, address_of(data));
  as.load_constant(x86::rax, std::bit_cast<Address>(receive));
  as.call(x86::rax);
  load(as, rsp, kResultRegisters, kResultVectors);
  as.leave();
  as.ret();
  return as.install() ? std::optional(Stub{as.begin(), as.size()}) : std::nullopt;
}

}  // namespace godwit::classlib::call_frame
