#include "Engine/Scene/Scene.h"

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

namespace Engine {

Scene& Entity::GetScene() const
{
	if (!*this)
		throw Error(
		    m_Anchor ? "This Entity was destroyed, or its Scene was. Test a handle with `if (entity)` before using it."
		             : "This Entity is empty. Get one from a Scene first.");
	return *m_Anchor->Owner;
}

void Entity::ThrowAboutComponent(const char* problem, const std::type_info& type) const
{
	std::string name = type.name();
#if __has_include(<cxxabi.h>)
	if (const std::unique_ptr<char, void (*)(void*)> readable{
	        abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free})
		name = readable.get();
#endif
	throw Error(fmt::format(fmt::runtime(problem), GetName(), name));
}

UUID Entity::GetUUID() const
{
	return GetScene().m_Nodes[m_Slot].ID;
}
Entity Entity::GetParent() const
{
	return GetScene().At(GetScene().m_Nodes[m_Slot].Parent);
}
Entity Entity::GetFirstChild() const
{
	return GetScene().At(GetScene().m_Nodes[m_Slot].FirstChild);
}
Entity Entity::GetNextSibling() const
{
	return GetScene().At(GetScene().m_Nodes[m_Slot].Next);
}

glm::mat4 Entity::GetWorldMatrix() const
{
	Scene& scene = GetScene();
	PoolOf<Transform>& transforms = scene.FindPool<Transform>();
	glm::mat4 world = transforms.Get(m_Slot).GetTransform();
	for (uint32_t slot = scene.m_Nodes[m_Slot].Parent; slot != Scene::None; slot = scene.m_Nodes[slot].Parent)
		world = transforms.Get(slot).GetTransform() * world;
	return world;
}

bool Entity::Contains(Entity other) const
{
	// Going up from one of its descendants takes no more steps than it has descendants. Counting those alongside
	// keeps a deep chain from being walked for each small thing that is added to it.
	Entity counted = *this;
	for (; other && other != *this; other = other.GetParent())
	{
		Entity next = counted.GetFirstChild();
		for (; !next && counted != *this; counted = counted.GetParent())
			next = counted.GetNextSibling();
		if (!next)
			return false;
		counted = next;
	}
	return other == *this;
}

void Entity::SetParent(Entity parent, bool keepWorldPose) const
{
	Transform local = GetTransform();
	if (keepWorldPose && parent != GetParent() && !Contains(parent))
	{
		const glm::mat4 parentMatrix =
		    parent == Entity() ? glm::mat4(1.0f) : parent.GetScene().MeasureParent(parent.m_Slot);
		const glm::mat4 matrix = glm::inverse(glm::dmat4(parentMatrix)) * glm::dmat4(GetWorldMatrix());
		if (!std::isfinite(glm::dot(matrix * glm::vec4(1.0f), glm::vec4(1.0f))))
			throw Error("'{}' cannot keep its pose under a parent whose scale is 0. Give the parent a size first.",
			            GetName());
		local = Transform::FromMatrix(matrix, local);
	}
	GetScene().Place(*this, parent, {});
	GetTransform() = local;
}

}
