#pragma once

#include "Engine/Renderer/Framebuffer.h"
#include "Engine/Renderer/RenderCommand.h"
#include "Engine/Renderer/Renderer.h"

#include <exception>

// For the engine's modules that draw through the Renderer. An app has no need of it.
namespace Engine {

class RenderContext;

/// The part of the renderer's state that other modules may see.
class DrawState : Pinned
{
public:
	/// Throws Error, naming `call`, before the Application exists, after it is gone, and on other threads.
	static DrawState& Get(const char* call)
	{
		if (!s_OnThisThread) [[unlikely]]
			ThrowUnavailable(call);
		return *s_OnThisThread;
	}

	/// 0 where Get would throw.
	static uint64_t GetFrameNumber();
	/// Makes a shader's samplers read the slot that BindSprite fills. A slot holds no Ref, so a change of sprite counts
	/// none, and no sprite is kept alive.
	static void ReadSpriteSlot(Shader& shader);

	void BindSprite(const Texture& texture)
	{
		if (std::exchange(Detail::g_TextureSlots[Detail::SpriteSlot][size_t(Gpu::TextureShape::Flat)], &texture) !=
		    &texture)
			OnSpriteChanged();
	}

	const Gpu::TargetFormats& GetTargetFormats() const { return m_TargetFormats; }
	/// In this frame so far.
	uint32_t CountDraws() const;

	/// Whoever changes them closes the open run first.
	RenderSettings Settings;

	struct
	{
		bool Open = false;
		glm::mat4 ViewProjection{1.0f};
		DrawOrder Order = DrawOrder::AsSubmitted;
		bool Is2D = false;
	} Scene;

private:
	friend class RenderContext;

	DrawState() = default;

	[[noreturn]] static void ThrowUnavailable(const char* call);
	void OnSpriteChanged();

	static inline constinit thread_local DrawState* s_OnThisThread = nullptr;
	Gpu::TargetFormats m_TargetFormats;
};

/// For drawing that takes several calls. It puts the render state back at its end. If it ends by an error it also goes
/// back to its target, and closes a scene that was opened meanwhile.
class DrawScope : Pinned
{
public:
	explicit DrawScope(const char* call);
	~DrawScope();

private:
	RenderContext& m_Context;
	RenderState m_State;
	const GpuResource* m_Target;
	std::optional<Rect> m_Viewport;
	bool m_InScene;
	int m_Exceptions = std::uncaught_exceptions();
};

}
