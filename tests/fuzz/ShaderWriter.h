#pragma once

#include <string>
#include <string_view>

namespace Fuzz {

/// Turns bytes into decisions. Once they run out, each decision is the first.
class Choices
{
public:
	explicit Choices(std::string_view bytes) : m_Bytes(bytes) {}

	size_t Below(size_t count)
	{
		return m_Next < m_Bytes.size() ? static_cast<unsigned char>(m_Bytes[m_Next++]) % count : 0;
	}
	bool Flip() { return Below(2) == 1; }

	template<typename Items>
	auto Among(const Items& items)
	{
		return items[Below(items.size())];
	}

private:
	std::string_view m_Bytes;
	size_t m_Next = 0;
};

struct WrittenShader
{
	std::string Vertex, Fragment;
	/// Whether a vertex may end up elsewhere than where the camera and the transform put it.
	bool MovesVertices = false;
};

/// Valid GLSL of the kinds that docs/shaders.md accepts, though it may be past a limit.
WrittenShader WriteShader(Choices& choices);

}
