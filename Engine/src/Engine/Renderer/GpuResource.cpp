#include "Engine/Renderer/GpuResource.h"

#include "Engine/Renderer/Internal/RenderContext.h"

namespace Engine {

GpuResource::GpuResource()
{
	MainThread::Check("Creating a GPU resource");

	m_Next = std::exchange(s_First, this);
	if (m_Next)
		m_Next->m_Previous = this;
}

GpuResource::~GpuResource()
{
	(m_Previous ? m_Previous->m_Next : s_First) = m_Next;
	if (m_Next)
		m_Next->m_Previous = m_Previous;
}

bool GpuResource::IsUsedByOpenPass() const
{
	const RenderContext* context = RenderContext::Find();
	return context && context->GetRecorder().GetPassNumber() == m_LastPass;
}

void GpuResource::BeforeChange() const
{
	MainThread::Check("Changing a GPU resource");
	if (IsUsedByOpenPass())
		RenderContext::Find()->Batches.Flush();
}

void GpuResource::BeforeDestruction() const
{
	// Whatever fails, nothing may stay that points here.
	RenderContext::LogFailure([&] { BeforeChange(); });
	if (RenderContext* context = RenderContext::Find())
		RenderContext::LogFailure([&] { context->Unbind(this); });
}

}
