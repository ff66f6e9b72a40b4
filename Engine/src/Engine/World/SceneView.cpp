#include "Engine/World/SceneView.h"

#include "Engine/Core/Time/Profiler.h"
#include "Engine/Renderer/DrawState.h"
#include "Engine/World/Internal/Registry.h"

namespace Engine {

void RegisterDrawer(Scope<SceneDrawer> (*make)())
{
	auto& makers = Registry::Get().DrawerMakers;
	if (std::ranges::count(makers, make) == 0)
		makers.push_back(make);
}

void ScenePicture::CheckUnchanged() const
{
	if (Subject.GetStructureVersion() != m_StructureVersion)
		throw Error("Scene::Render: its function made, moved or destroyed an entity. Do that before or after it.");
}

void SceneView::DrawComponents(ScenePicture& picture)
{
	Renderer::BeginScene(picture.View);
	for (size_t i = 0; i < GetRegisteredComponents().size(); i++, picture.m_Painter++)
	{
		const ComponentInfo& info = GetRegisteredComponents()[i];
		if (!info.Draw)
			continue;
		ComponentPool& pool = picture.Subject.GetPool(info.Type);
		const ComponentPool::Visit visiting(pool);
		if (info.Translucent)
			visiting.ForEach([&](uint32_t slot, size_t) { picture.DrawLater(slot); });
		else if (pool.GetSize() > 0)
			for (const uint32_t slot : picture.Matrices.GetSlots())
				if (const void* component = pool.FindUntyped(slot))
				{
					info.Draw(component, picture.Matrices.Get(slot));
					picture.CheckUnchanged();
				}
	}
	Renderer::EndScene();
}

void SceneView::DrawTranslucent(ScenePicture& picture)
{
	std::sort(m_Later.begin(), m_Later.end(), [](const auto& a, const auto& b) {
		return std::tie(a.Depth, a.Row, a.Painter) < std::tie(b.Depth, b.Row, b.Painter);
	});
	RenderCommand::SetDepthWrite(false);
	Renderer::BeginScene(picture.View);
	for (const Scope<SceneDrawer>& drawer : m_Drawers)
		drawer->BeginTranslucent(picture);
	const std::deque<ComponentInfo>& infos = GetRegisteredComponents();
	for (const auto& [depth, row, painter] : m_Later)
	{
		const uint32_t slot = picture.Matrices.GetSlots()[row];
		if (painter < m_Drawers.size())
		{
			m_Drawers[painter]->DrawTranslucent(picture, slot);
			continue;
		}
		const ComponentInfo& info = infos[painter - m_Drawers.size()];
		if (const void* component = picture.Subject.GetPool(info.Type).FindUntyped(slot))
			info.Draw(component, picture.Matrices.Get(slot));
		picture.CheckUnchanged();
	}
	for (size_t i = m_Drawers.size(); i > 0; i--)
		m_Drawers[i - 1]->EndTranslucent();
	Renderer::EndScene();
}

void SceneView::Render(Scene& scene, const Camera& camera, const Scene::DrawMore& drawMore)
{
	ENGINE_PROFILE_SCOPE("Render scene");
	const DrawScope scope("Scene::Render");
	if (m_Drawing)
		throw Error("SceneView::Render: this view is drawing already. Give the inner scene a view of its own.");
	const ScopedFlag drawing(m_Drawing);
	for (const auto& makers = Registry::Get().DrawerMakers; m_Drawers.size() < makers.size();)
		m_Drawers.push_back(makers[m_Drawers.size()]());

	m_Later.clear();
	ScenePicture picture(scene, camera, drawMore, m_Later);
	for (; picture.m_Painter < m_Drawers.size(); picture.m_Painter++)
		m_Drawers[picture.m_Painter]->DrawOpaque(picture);
	DrawComponents(picture);
	DrawTranslucent(picture);
}

void Scene::Render(const Camera& camera, const DrawMore& drawMore)
{
	MainThread::Check("Scene::Render");
	static std::weak_ptr<SceneView> shared;
	if (!m_View)
		m_View = shared.lock();
	if (!m_View)
		shared = m_View = CreateRef<SceneView>();
	// One scene may be drawn from inside another's function. Holding the view keeps it alive for that outer one.
	const Ref<SceneView> view = m_View->IsDrawing() ? m_View = CreateRef<SceneView>() : m_View;
	view->Render(*this, camera, drawMore);
}

}
