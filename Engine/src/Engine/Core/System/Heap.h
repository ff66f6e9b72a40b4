#pragma once

namespace Engine {

/// Stops the C library from handing freed memory straight back to the system. A software driver frees and allocates
/// megabytes in each frame, and would take a page fault for each 4 KiB of them.
void KeepFreedMemory();

}
