#include "Engine/Renderer/DrawState.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/RenderContext.h"

namespace Engine {

void DrawState::ThrowUnavailable(const char* call)
{
	MainThread::Check(call);
	throw Error("{} needs an Application, and there is none yet or any more. Move it into a layer.", call);
}

uint64_t DrawState::GetFrameNumber()
{
	const RenderContext* context = RenderContext::Find();
	return context ? context->GetRecorder().GetFrameNumber() : 0;
}

void DrawState::ReadSpriteSlot(Shader& shader)
{
	for (UniformStore::SamplerState& sampler : shader.m_Uniforms->Samplers)
		sampler.Slot = Detail::SpriteSlot;
}

uint32_t DrawState::CountDraws() const
{
	return static_cast<const RenderContext&>(*this).Batches.CountDraws();
}

void DrawState::OnSpriteChanged()
{
	static_cast<RenderContext&>(*this).Batches.OnTextureChanged();
}

DrawScope::DrawScope(const char* call)
    : m_Context(RenderContext::Get(call)), m_State(m_Context.Settings.State), m_Target(m_Context.m_Target),
      m_Viewport(m_Context.m_TargetViewport), m_InScene(m_Context.Scene.Open)
{
}

DrawScope::~DrawScope()
{
	if (m_Context.Settings.State != m_State)
		m_Context.Batches.CloseRun();
	m_Context.Settings.State = m_State;
	if (std::uncaught_exceptions() == m_Exceptions)
		return;
	if (!m_InScene)
		m_Context.AbandonScene();
	RenderContext::LogFailure([&] { m_Context.ReturnToTarget(m_Target, m_Viewport); });
}

}
