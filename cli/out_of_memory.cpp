#include "out_of_memory.h"

#include <gmp.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <new>

#include "app/host/host.h"
#include "command_line.h"

namespace leakbound::cli {
namespace {

/// Outputs get their names only once they are whole, so none is left half written.
[[noreturn]] void exit_out_of_memory() {
  // Never unlocked, so that only one thread speaks.
  static std::mutex first;
  first.lock();
  for (const char* text : {"leakbound: ", kOutOfMemory, "\n"}) {
    std::fputs(text, stderr);
  }
  app::delete_unfinished_files();
  std::_Exit(static_cast<int>(ExitStatus::kOther));
}

void* reallocate(void* block, std::size_t /*old_size*/, std::size_t size) {
  void* const moved = std::realloc(block, size);
  if (moved == nullptr) {
    exit_out_of_memory();
  }
  return moved;
}

void* allocate(std::size_t size) {
  void* const block = std::malloc(size);
  if (block == nullptr) {
    exit_out_of_memory();
  }
  return block;
}

bool is_out_of_memory(const std::exception_ptr& thrown) {
  try {
    if (thrown) {
      std::rethrow_exception(thrown);
    }
    return false;
  } catch (const std::bad_alloc&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

void exit_cleanly_when_out_of_memory() {
  mp_set_memory_functions(allocate, reallocate, nullptr);
  static const std::terminate_handler usual = std::set_terminate([] {
    if (is_out_of_memory(std::current_exception())) {
      exit_out_of_memory();
    }
    usual();
  });
}

}  // namespace leakbound::cli
