#include "OwnHeap.h"

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <new>

// The linker puts these at the two ends of the program's code.
extern "C" const char __executable_start, etext; // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

/// Ends each block that is counted.
constexpr uint64_t OwnMark = 0x9E3779B97F4A7C15;

static constinit std::atomic<size_t> s_OwnBytes = 0;

static void* FindMark(void* block)
{
	return static_cast<char*>(block) + malloc_usable_size(block) - sizeof OwnMark;
}

size_t CountOwnHeapBytes()
{
	return s_OwnBytes;
}

[[gnu::noinline]] void* operator new(size_t bytes)
{
	void* block = std::malloc(bytes + sizeof OwnMark);
	if (!block)
		throw std::bad_alloc();
	const auto* caller = static_cast<const char*>(__builtin_return_address(0));
	const uint64_t mark = caller >= &__executable_start && caller < &etext ? OwnMark : 0;
	std::memcpy(FindMark(block), &mark, sizeof mark);
	if (mark != 0)
		s_OwnBytes += malloc_usable_size(block);
	return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept
{
	if (block && std::memcmp(FindMark(block), &OwnMark, sizeof OwnMark) == 0)
		s_OwnBytes -= malloc_usable_size(block);
	std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, size_t) noexcept
{
	operator delete(block);
}
