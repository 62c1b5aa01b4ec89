#include "space/store/pages.hpp"

#include <sys/mman.h>

#include "base/memory.hpp"

namespace fsmcheck::search {

Pages::Pages(size_t words, const Budget& budget) : size_(words) {
  const size_t bytes = words * sizeof(Word);
  const size_t alignment = words >= kHugeWords ? kHugeWords * sizeof(Word) : 0;
  // Stopping a little short of the limit leaves the other engines room to go on.
  if (alignment > 0) budget.require(bytes + residentBytes() / 8);
  size_t room = bytes + alignment;
  void* address = mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) throw Undecided("out of memory");
  mapping_ = {address, Unmap{room}};
  if (alignment > 0) std::align(alignment, bytes, address, room);
  data_ = static_cast<Word*>(address);
#ifdef MADV_DONTFORK
  madvise(mapping_.get(), mapping_.get_deleter().bytes, MADV_DONTFORK);  // A solver's process has no use for them.
#endif
#ifdef MADV_HUGEPAGE
  if (alignment > 0) madvise(address, bytes, MADV_HUGEPAGE);
#endif
}

void Pages::release(size_t firstWord) const { madvise(data_ + firstWord, kHugeWords * sizeof(Word), MADV_DONTNEED); }

void Pages::Unmap::operator()(void* address) const { munmap(address, bytes); }

}  // namespace fsmcheck::search
