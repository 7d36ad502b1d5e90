// An exception must go on, after each destructor, in the unwinder that the C++ runtime uses. GStreamer brings
// libunwind into the process, which has libgcc_s's functions under the same names. The loader gives a library
// whichever comes first when it loads, so a runtime that was there before GStreamer has the other one. No
// link order or symbol version prevents that. So this file, linked into a binary, takes its calls.
#include <dlfcn.h>
#include <link.h>

#include <span>
#include <string_view>
#include <utility>

#if defined(__GLIBC__) && defined(__LP64__)

extern "C" unsigned __gxx_personality_v0();

namespace {

/// Where the loader has sent the calls that `library` makes to `function`. Null if it makes none.
void* binding_of(const link_map& library, std::string_view function) {
  const auto value = [&](Elf64_Sxword tag) -> Elf64_Xword {
    const Elf64_Dyn* entry = library.l_ld;
    while (entry->d_tag != tag && entry->d_tag != DT_NULL) ++entry;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
  };
  // Only on some processors has the loader added the library's address to these.
  const auto address = [&](Elf64_Sxword tag) {
    return value(tag) + (value(tag) < library.l_addr ? library.l_addr : 0);
  };
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(address(DT_SYMTAB));
  const auto* names = reinterpret_cast<const char*>(address(DT_STRTAB));
  for (const auto& [table, bytes] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
    const auto* first = reinterpret_cast<const Elf64_Rela*>(address(table));
    for (const Elf64_Rela& slot : std::span(first, value(bytes) / sizeof *first)) {
      if (names + symbols[ELF64_R_SYM(slot.r_info)].st_name == function)
        return *reinterpret_cast<void**>(library.l_addr + slot.r_offset);
    }
  }
  return nullptr;
}

/// The runtime has called _Unwind_SetIP to reach a destructor, so by then even a lazy loader has bound that.
void* runtimes_unwinder() noexcept {
  Dl_info found{};
  void* runtime = nullptr;
  const bool is_known =
      dladdr1(reinterpret_cast<void*>(__gxx_personality_v0), &found, &runtime, RTLD_DL_LINKMAP) != 0 &&
      dladdr(binding_of(*static_cast<link_map*>(runtime), "_Unwind_SetIP"), &found) != 0;
  void* unwinder = is_known ? dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  return unwinder != nullptr ? unwinder : RTLD_DEFAULT;
}

}  // namespace

/// Weak, since a binary with an unwinder linked in needs no other. A sanitizer's clean-up would call it
/// again.
extern "C" [[gnu::used, gnu::weak, gnu::visibility("hidden"), gnu::no_sanitize("address", "thread")]] void
_Unwind_Resume(void* exception) {
  static const auto resume = reinterpret_cast<void (*)(void*)>(dlsym(runtimes_unwinder(), "_Unwind_Resume"));
  resume(exception);
}

#endif
