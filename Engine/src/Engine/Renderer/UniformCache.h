#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace Engine::Detail {

/// The C++ type that a setter was given.
enum class SetterType : uint8_t
{
	Int,
	Int2,
	Int3,
	Int4,
	Float,
	Float2,
	Float3,
	Float4,
	Mat2,
	Mat3,
	Mat4
};

/// A uniform's name and type in three words. For a literal, the compiler works them out in advance.
struct UniformKey
{
	/// Up to this length the words hold every character.
	static constexpr size_t ExactLength = 16;

	UniformKey() = default;

	[[gnu::always_inline]] UniformKey(std::string_view name, SetterType type)
	    : LengthAndType(name.size() << 8 | size_t(type) << 1 | 1)
	{
		if (name.size() >= 8)
			ReadEnds<uint64_t>(name);
		else if (name.size() >= 4)
			ReadEnds<uint32_t>(name);
		else if (name.size() >= 2)
			ReadEnds<uint16_t>(name);
		else if (!name.empty())
			ReadEnds<uint8_t>(name);
	}

	template<typename Word>
	[[gnu::always_inline]] void ReadEnds(std::string_view name)
	{
		Word head, tail;
		std::memcpy(&head, name.data(), sizeof head);
		std::memcpy(&tail, name.data() + name.size() - sizeof tail, sizeof tail);
		Head = head;
		Tail = tail;
	}

	uint64_t Head = 0, Tail = 0, LengthAndType = 0;
};

/// Remembers where a shader keeps the uniforms that were set lately.
struct UniformCache
{
	struct Entry
	{
		[[gnu::always_inline]] bool Matches(const UniformKey& key, std::string_view name) const
		{
			return Key.Head == key.Head && Key.Tail == key.Tail && Key.LengthAndType == key.LengthAndType &&
			       (name.size() <= UniformKey::ExactLength || std::memcmp(Name, name.data(), name.size()) == 0);
		}

		UniformKey Key;
		const char* Name = nullptr;
		std::byte* Value = nullptr;
		/// The shader's own record of the name.
		const void* Target = nullptr;
		/// Such a value is copied by each Submit, so it may be overwritten without telling the renderer.
		bool PerObject = false;
	};

	static constexpr size_t SlotBits = 6, Probes = 4;

	[[gnu::always_inline]] static size_t GetSlot(const UniformKey& key)
	{
		return ((key.Head * 31 + key.Tail + key.LengthAndType) * 0x9E3779B97F4A7C15) >> (64 - SlotBits);
	}

	std::array<Entry, (1 << SlotBits) + Probes> Entries;
};

}
