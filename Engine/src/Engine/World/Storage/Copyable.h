#pragma once

#include <type_traits>
#include <utility>

// std::is_copy_constructible is true for a vector of unique_ptrs, and for any struct that holds one, though copying
// either does not compile. This looks inside containers and plain structs. `Outer` lists the types that are being
// looked into, so that one may hold a list of itself.
namespace Engine::Detail {

template<typename T, typename... Outer>
constexpr bool IsCopyable();

/// Stands for any member in a struct's initialiser.
struct AnyMember
{
	template<typename Member>
	operator Member() const;
};

/// Stands for any member that can be copied.
template<typename... Outer>
struct CopyableMember
{
	template<typename Member, std::enable_if_t<IsCopyable<Member, Outer...>(), int> = 0>
	operator Member() const;
	template<typename Member, std::enable_if_t<!IsCopyable<Member, Outer...>(), long> = 0>
	operator Member() const = delete;
};

template<typename T, typename Member, size_t... Index>
constexpr bool CanInitialise(std::index_sequence<Index...>)
{
	return requires
	{
		T{(void(Index), Member())...};
	};
}

/// Tries ever longer initialisers. A struct that takes one of any members, but not one of copyable members, has
/// another.
template<typename T, size_t Count, typename... Outer>
constexpr bool HasOnlyCopyableMembers()
{
	constexpr size_t mostMembers = 64;
	constexpr bool fits = CanInitialise<T, AnyMember>(std::make_index_sequence<Count>());
	if constexpr (Count == mostMembers || (fits && !CanInitialise<T, AnyMember>(std::make_index_sequence<Count + 1>())))
		return !fits || CanInitialise<T, CopyableMember<T, Outer...>>(std::make_index_sequence<Count>());
	else
		return HasOnlyCopyableMembers<T, Count + 1, Outer...>();
}

template<typename T, typename... Outer>
constexpr bool IsCopyable()
{
	if constexpr ((std::is_same_v<T, Outer> || ...) || !std::is_copy_constructible_v<T> ||
	              std::is_trivially_copyable_v<T>)
		return std::is_copy_constructible_v<T>;
	else if constexpr (requires { typename T::value_type; })
		return IsCopyable<std::remove_cv_t<typename T::value_type>, T, Outer...>();
	else if constexpr (requires { typename T::second_type; })
		return IsCopyable<std::remove_cv_t<typename T::second_type>, T, Outer...>();
	else if constexpr (std::is_aggregate_v<T>)
		return HasOnlyCopyableMembers<T, 1, Outer...>();
	else
		return true;
}

}
