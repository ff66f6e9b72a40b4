#pragma once

#include "Engine/Renderer/VertexArray.h"

namespace Engine {

/// A small mesh many times over in one set of buffers. Instancing pays a cost for each instance that dwarfs a
/// quad's own, on GPUs and software drivers alike; this spreads it over many objects.
class RepeatedMesh
{
public:
	/// How many copies suit that many objects of a mesh with `count` indices or vertices. 1 means plain instancing.
	static uint32_t ChooseCopies(const VertexArray& mesh, uint32_t count, uint32_t objects);

	RepeatedMesh(const VertexArray& mesh, uint32_t count, uint32_t copies);

	/// Equal for as long as the same RepeatedMesh would do.
	static uint64_t Sign(const VertexArray& mesh, uint32_t count);
	bool Serves(uint64_t signature, uint32_t copies) const { return m_Signature == signature && copies <= m_Copies; }

	uint32_t GetVerticesPerCopy() const { return m_VerticesPerCopy; }

	/// Points a draw at these buffers.
	void Apply(Gpu::Draw& draw, CommandRecorder& recorder);

private:
	uint64_t m_Signature;
	uint32_t m_Copies, m_VerticesPerCopy;
	std::vector<Scope<Buffer>> m_Streams;
	Scope<Buffer> m_Indices;
};

}
