// The places of a C call's values under the System V convention, as one array of words:
//
//    | rax to r9 | xmm0 to xmm7 | three addresses for the VM, unused | rbp, return address | arguments on the stack
//
// An upcall's stub builds it right below its caller's arguments, which is why those two words are part of it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "vm/objects/handle.h"

namespace godwit::classlib::call_frame {

/// An index of a word. That of a general register is the number by which the machine knows it.
using Place = std::uint32_t;

inline constexpr Place kFirstVector = 10;
inline constexpr Place kFunction = kFirstVector + 8;
inline constexpr Place kResultBuffer = kFunction + 1;
inline constexpr Place kErrnoBuffer = kFunction + 2;
inline constexpr Place kFirstOnStack = kFunction + 6;
/// A method handle has fewer than 256 parameters.
inline constexpr Place kMostWords = kFirstOnStack + 256;

/// A function that returns a structure in memory gets its address in the first, and gives it back in the second.
inline constexpr Place kFirstArgument = 7;
inline constexpr Place kFirstResult = 0;

/// Of a VMStorage[]. A null element is an offset into the array before it, and shares that one's place.
std::vector<Place> places_of(vm::Object* storages);

/// A result in two registers reaches Java through a buffer. This is where its second half is, counted in words.
inline std::size_t second_in_buffer(std::span<const Place> results) { return results[0] < kFirstVector ? 1 : 2; }
inline constexpr std::size_t kResultBufferWords = 4;

/// Calls `frame[kFunction]`. `stack_words` is even.
using DowncallStub = void (*)(Word* frame, std::size_t stack_words);
/// Null if the code cache is full.
DowncallStub downcall_stub();

struct Stub {
  Address begin;
  std::size_t size;
};

/// A C function that runs `receive(frame, data)`. Nothing if the code cache is full.
std::optional<Stub> make_upcall_stub(void (*receive)(Word* frame, const void* data), const void* data);

}  // namespace godwit::classlib::call_frame
