#pragma once

#include <xsimd/xsimd.hpp>

namespace Engine {

/// 128 bits of T, whatever wider registers the compiler was told of.
#if XSIMD_WITH_SSE2
template<typename T>
using Simd = xsimd::batch<T, xsimd::sse2>;
#else
template<typename T>
using Simd = xsimd::batch<T, xsimd::neon64>;
#endif

}
