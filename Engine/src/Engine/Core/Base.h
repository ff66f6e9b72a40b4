#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

/// Wraps a member function as a callable, for EventDispatcher::Dispatch.
#define ENGINE_BIND_EVENT_FN(function) [this](auto& engineEvent) { return this->function(engineEvent); }

#define ENGINE_CONCAT_EXPANDED(a, b) a##b
#define ENGINE_CONCAT(a, b) ENGINE_CONCAT_EXPANDED(a, b)

namespace Engine {

/// Shared ownership.
template<typename T>
using Ref = std::shared_ptr<T>;
/// Sole ownership.
template<typename T>
using Scope = std::unique_ptr<T>;

template<typename T, typename... Args>
Ref<T> CreateRef(Args&&... args)
{
	return std::make_shared<T>(std::forward<Args>(args)...);
}

template<typename T, typename... Args>
Scope<T> CreateScope(Args&&... args)
{
	return std::make_unique<T>(std::forward<Args>(args)...);
}

/// Base of objects that others refer to by address.
class Pinned
{
public:
	Pinned(const Pinned&) = delete;
	Pinned& operator=(const Pinned&) = delete;

protected:
	Pinned() = default;
	~Pinned() = default;
};

/// Sets a flag for as long as it lives.
class ScopedFlag : Pinned
{
public:
	explicit ScopedFlag(bool& flag) : m_Flag(flag), m_Before(std::exchange(flag, true)) {}
	~ScopedFlag() { m_Flag = m_Before; }

private:
	bool& m_Flag;
	bool m_Before;
};

template<typename T>
constexpr T AlignUp(T value, T alignment)
{
	return (value + alignment - 1) / alignment * alignment;
}

}
