#include "vm/image/image_file.h"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ranges>
#include <stdexcept>

#include "base/options.h"
#include "base/text/format.h"

// The linker puts this at the start of the library or program that holds this code.
extern "C" [[gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;  // NOLINT(readability-identifier-naming)

namespace godwit::vm {
namespace {

using Kind = ImageFile::Kind;

/// Above where mimalloc asks for memory, and below where Linux puts programs and libraries.
constexpr Address kFirstAddress = 0x3000'0000'0000;
constexpr std::size_t kMostBytes = 1024 * kMiB;

struct Maker {
  Word build;
  off_t jdk_bytes;
  time_t jdk_time;

  bool operator==(const Maker&) const = default;
};

struct Header {
  Maker maker;
  Checked root;
};

Address address_for(Kind kind) { return kFirstAddress + static_cast<std::size_t>(kind) * kMostBytes; }

/// A home may have other VMs beside lib/server, for -XXaltjvm. Each has an image of its own.
std::string own_folder() {
  Dl_info library{};
  const std::string libraries = options().java_home + "/lib/";
  const std::string_view path = dladdr(&__ehdr_start, &library) != 0 ? library.dli_fname : "";
  return path.starts_with(libraries) ? std::string(path.substr(0, path.rfind('/'))) : libraries + "server";
}

std::string path_for(Kind kind) {
  const std::string& chosen = options().image_folder;
  return format("{}/{}.image", chosen.empty() ? own_folder() : chosen, kind == Kind::kClasses ? "classes" : "objects");
}

/// A sum of this library's notes, one of which is the linker's hash of its contents.
Word build_id() {
  const Address base = address_of(&__ehdr_start);
  Word id = 0;
  for (const Elf64_Phdr& part : std::span(pointer_to<Elf64_Phdr>(base + __ehdr_start.e_phoff), __ehdr_start.e_phnum)) {
    if (part.p_type == PT_NOTE)
      id ^= std::hash<std::string_view>{}({pointer_to<char>(base + part.p_vaddr), part.p_memsz});
  }
  return id;
}

Maker present_maker() {
  struct stat modules{};
  stat((options().java_home + "/lib/modules").c_str(), &modules);
  return {build_id(), modules.st_size, modules.st_mtime};
}

/// Fletcher's, in whole words: a cycle for each.
Word sum_of(std::span<const Word> words) {
  Word sum = 1;
  Word sum_of_sums = 0;
  for (const Word word : words) {
    sum += word;
    sum_of_sums += sum;
  }
  return sum ^ std::rotl(sum_of_sums, 1);
}

bool map_at(Address address, std::size_t size, int protection, int flags, int file) {
  return address_of(mmap(pointer_to<void>(address), size, protection, flags | MAP_PRIVATE | MAP_FIXED_NOREPLACE, file,
                         0)) == address;
}

/// Returns what is wrong, or nothing.
std::string_view try_to_map(Kind kind) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path_for(kind).c_str(), "rbe"), &std::fclose);
  struct stat status{};
  if (file == nullptr || fstat(fileno(file.get()), &status) != 0) return "cannot be opened";
  const Address begin = address_for(kind);
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size < sizeof(Header) || size > kMostBytes) return "is damaged";
  if (!map_at(begin, size, PROT_READ, 0, fileno(file.get()))) return "cannot be mapped";

  const Header& header = *pointer_to<Header>(begin);
  if (header.maker != present_maker()) return "was made by another build of Godwit or for another JDK";
  const std::size_t root = address_of(header.root.words.data()) - begin;
  const bool root_is_at_end = root < size && (size - root) / kWordSize == header.root.words.size();
  return root_is_at_end && header.root.is_intact() ? "" : "is damaged";
}

Address reserve(Kind kind) {
  if (!map_at(address_for(kind), kMostBytes, PROT_READ | PROT_WRITE, MAP_ANONYMOUS | MAP_NORESERVE, -1)) {
    throw std::runtime_error("The start-up image's addresses are taken");
  }
  return address_for(kind) + sizeof(Header);
}

/// The page cache holds a file in pieces as large as its writes, and touching one byte of a piece maps it all.
bool write_in_pieces(std::string_view bytes, std::FILE* file) {
  constexpr std::size_t kPieceSize = 64 * kKiB;
  return std::setvbuf(file, nullptr, _IONBF, 0) == 0 &&
         std::ranges::all_of(bytes | std::views::chunk(kPieceSize),
                             [&](const auto& piece) { return std::fwrite(piece.data(), piece.size(), 1, file) == 1; });
}

}  // namespace

Checked Checked::between(const void* begin, const void* end) {
  const std::span<const Word> words(static_cast<const Word*>(begin), static_cast<const Word*>(end));
  return {words, sum_of(words)};
}

bool Checked::is_intact() const { return sum_of(words) == sum; }

const void* ImageFile::map(Kind kind) {
  if (options().sharing == Sharing::kOff) return nullptr;
  const std::string_view fault = try_to_map(kind);
  if (fault.empty()) return pointer_to<Header>(address_for(kind))->root.words.data();
  if (options().sharing == Sharing::kOn)
    throw std::runtime_error(format("The start-up image {} {}", path_for(kind), fault));
  return nullptr;
}

ImageFile::ImageFile(Kind kind) : kind_(kind), arena_(reserve(kind), address_for(kind) + kMostBytes) {}

void ImageFile::write(const void* root) {
  const void* end = arena_.allocate(0);
  if (arena_.reserved() != 0) throw std::runtime_error("The start-up image would be larger than 1 GB");
  Header& header = *new (pointer_to<void>(address_for(kind_))) Header{present_maker(), Checked::between(root, end)};

  // A running VM has the old file mapped, so that one is replaced and not overwritten.
  const std::string path = path_for(kind_);
  const std::string unfinished = format("{}.{}", path, getpid());
  std::FILE* file = std::fopen(unfinished.c_str(), "wbxe");
  const bool is_written =
      file != nullptr && write_in_pieces({reinterpret_cast<const char*>(&header), static_cast<const char*>(end)}, file);
  const bool is_closed = file != nullptr && std::fclose(file) == 0;
  if (!is_written || !is_closed || std::rename(unfinished.c_str(), path.c_str()) != 0) {
    const std::string reason = std::generic_category().message(errno);
    unlink(unfinished.c_str());
    throw std::runtime_error(format("Unable to write the start-up image {}: {}", path, reason));
  }
}

}  // namespace godwit::vm
