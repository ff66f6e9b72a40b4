#pragma once

#include <cstddef>

/// The bytes that this program's own code has taken with `new` and not given back. Unlike the whole heap, it leaves
/// out what the drivers and the validation layer take.
size_t CountOwnHeapBytes();
