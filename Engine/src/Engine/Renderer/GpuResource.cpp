#include "Engine/Renderer/GpuResource.h"

#include "Engine/Core/Log.h"
#include "Engine/Renderer/Internal/RenderContext.h"

namespace Engine {

GpuResource::GpuResource()
{
	RenderContext::CheckThread("Creating a GPU resource");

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

void GpuResource::MarkUsed(const CommandRecorder& recorder) const
{
	m_LastPass = recorder.GetPassNumber();
}

bool GpuResource::IsUsedByOpenPass() const
{
	const RenderContext* context = RenderContext::Find();
	return context && context->GetRecorder().GetPassNumber() == m_LastPass;
}

void GpuResource::BeforeChange() const
{
	RenderContext::CheckThread("Changing a GPU resource");
	if (IsUsedByOpenPass())
		RenderContext::Find()->Batches.Flush();
}

void GpuResource::BeforeDestruction() const
{
	try
	{
		BeforeChange();
		if (RenderContext* context = RenderContext::Find())
			context->Unbind(this);
	}
	catch (const std::exception& error)
	{
		ENGINE_ERROR(error.what());
	}
}

}
