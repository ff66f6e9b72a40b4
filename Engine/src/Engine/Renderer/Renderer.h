#pragma once

#include "Engine/Core/Backend.h"
#include "Engine/Core/Image.h"
#include "Engine/Math/Camera.h"
#include "Engine/Renderer/Geometry/VertexArray.h"
#include "Engine/Renderer/Shader.h"

namespace Engine {

/// Hazel's name for Backend is RendererAPI::API.
struct RendererAPI
{
	using API = Backend;
};

/// How freely a scene's Submits may be reordered.
enum class DrawOrder : uint8_t
{
	/// The picture is that of drawing each object when it was submitted.
	AsSubmitted,
	/// Objects may be drawn in any order, which merges far more. It suits opaque, depth-tested objects.
	Any
};

/// Why a draw could not join the one before it.
enum class BatchBreak : uint8_t
{
	Shader,
	/// The mesh has another layout or topology, or is very large.
	Mesh,
	/// A texture has another size, format or sampling.
	Texture,
	State,
	/// The camera or a uniform buffer changed, or a uniform too large to be per-object.
	Uniform,
	/// Merging is off, or the draw is instanced, or the shader reads gl_InstanceID, writes storage or has more stages.
	NotMergeable,
	/// New pixels, a clear, another target, viewport or scissor, or another scene.
	Other,
	Count
};

/// One frame's work, not counting the UI or what OnImGuiRender draws.
struct RenderStats
{
	/// Objects given to Submit and to RenderCommand's draws.
	uint32_t Submits = 0;
	uint32_t Culled = 0;
	uint32_t DrawCalls = 0;
	/// Indexed by BatchBreak.
	std::array<uint32_t, size_t(BatchBreak::Count)> Breaks{};
	/// From the start of the frame until the driver has its commands, without waiting for the GPU or the screen.
	float CpuMilliseconds = 0.0f;
	/// Measured only while the statistics overlay is on.
	float GpuMilliseconds = 0.0f;
};

namespace Detail {

[[gnu::always_inline]] inline void AppendRecord(const glm::mat4& transform)
{
	constexpr size_t row = 16;
	const glm::mat4 matrix = transform;
	OpenRun& run = g_OpenRun;
	std::byte* const record = run.Cursor;
	const std::byte* const values = run.Values;
	const size_t valueBytes = run.ValueBytes;
	run.Cursor = record + sizeof(glm::mat4) + valueBytes;
	// Element by element, so that a matrix that was just computed can come straight from registers.
	auto* const elements = reinterpret_cast<float*>(record);
	for (int i = 0; i < 16; i++)
		elements[i] = matrix[i / 4][i % 4];
	// The first row is copied even if there is none: the next record overwrites it.
	std::memcpy(record + sizeof(glm::mat4), values, row);
	for (size_t offset = row; offset < valueBytes; offset += row)
		std::memcpy(record + sizeof(glm::mat4) + offset, values + offset, row);
}

}

/// Draws meshes under a camera.
class Renderer
{
public:
	/// Starts the Submits that share a camera. It clears nothing.
	static void BeginScene(const Camera& camera, DrawOrder order = DrawOrder::AsSubmitted)
	{
		BeginScene(camera.GetViewProjectionMatrix(), order);
	}

	static void BeginScene(const glm::mat4& viewProjection, DrawOrder order = DrawOrder::AsSubmitted);
	static void EndScene();

	/// Draws a mesh with the uniforms, textures and state as they are now, setting u_ViewProjection and u_Transform
	/// where the shader has them. Submits merge into few draws, and objects out of view are skipped.
	[[gnu::always_inline]] static void Submit(const Ref<Shader>& shader, const Ref<VertexArray>& mesh,
	                                          const glm::mat4& transform = glm::mat4(1.0f))
	{
		const Detail::OpenRun& run = Detail::g_OpenRun;
		if (run.Program == shader.get() && run.Cursor != run.End &&
		    (run.Mesh == mesh.get() || TryChangeMesh(mesh.get()))) [[likely]]
			Detail::AppendRecord(transform);
		else // Passing a copy lets the compiler keep the caller's matrix in registers on the usual path.
			Submit(shader, mesh, glm::mat4(transform), DrawRange());
	}

	/// The same for part of a mesh, or for several instances of it.
	static void Submit(const Ref<Shader>& shader, const Ref<VertexArray>& mesh, const glm::mat4& transform,
	                   const DrawRange& range);

	/// For a mesh with a per-instance buffer, or a shader that reads gl_InstanceID.
	static void SubmitInstanced(const Ref<Shader>& shader, const Ref<VertexArray>& mesh, uint32_t instances,
	                            const glm::mat4& transform = glm::mat4(1.0f))
	{
		Submit(shader, mesh, transform, {.Instances = instances});
	}

	/// The backend that is drawing now.
	static Backend GetAPI();
	static const std::string& GetDeviceName();
	/// Whether the present GPU has it. Using one that it lacks throws an Error that names the feature.
	static bool Supports(GpuFeature feature);
	/// Of the last finished frame.
	static const RenderStats& GetStats();

	/// With merging off, each Submit is a draw and nothing is culled. The picture is the same.
	static void SetMerging(bool enabled);
	static bool IsMerging();

	/// What the window shows, or has so far in this frame. It waits for the GPU.
	static Image CaptureWindow();
	/// Returns when the GPU has finished all that was drawn.
	static void WaitIdle();

private:
	[[gnu::always_inline]] static bool TryChangeMesh(VertexArray* mesh)
	{
		Detail::OpenRun& run = Detail::g_OpenRun;
		if (!mesh || mesh->m_Placed.Kind != run.MeshKind)
			return false;
		*run.NextChange++ = {mesh, run.Cursor};
		run.Mesh = mesh;
		return true;
	}
};

}
