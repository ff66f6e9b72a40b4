#include "Engine/Core/System/Heap.h"

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

namespace Engine {

void KeepFreedMemory()
{
#ifdef M_TRIM_THRESHOLD
	// The most that glibc would raise these to by itself. Setting one stops it from adjusting the other.
	mallopt(M_MMAP_THRESHOLD, 32 << 20);
	mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

}
