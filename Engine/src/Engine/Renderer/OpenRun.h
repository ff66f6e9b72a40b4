#pragma once

#include <cstddef>
#include <cstdint>

namespace Engine {

class Shader;
class VertexArray;

namespace Detail {

/// Submits in a row that differ only in per-object values. While one is open, Submit just appends a record: the
/// transform, then the shader's other per-object values. Any other change closes it.
struct OpenRun
{
	const Shader* Program;
	const VertexArray* Mesh;
	std::byte* Cursor;
	std::byte* End;
	const std::byte* Values;
	size_t ValueBytes;
};

/// On any other thread it is never open, which sends a stray Submit to the path that reports it.
extern constinit thread_local OpenRun g_OpenRun;

}

}
