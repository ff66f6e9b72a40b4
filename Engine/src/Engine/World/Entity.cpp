#include "Engine/World/Scene.h"

namespace Engine {

Scene& Entity::GetScene() const
{
	if (!*this)
		throw Error(
		    m_Anchor ? "This Entity was destroyed, or its Scene was. Test a handle with `if (entity)` before using it."
		             : "This Entity is empty. Get one from a Scene first.");
	return *m_Anchor->Owner;
}

void Entity::ThrowAboutComponent(const char* problem, ComponentType type) const
{
	throw Error(fmt::format(fmt::runtime(problem), GetName(), GetComponentTypeName(type)));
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

glm::mat4 Entity::ToLocal(const glm::mat4& world, Entity parent) const
{
	if (parent == Entity())
		return world;
	const glm::mat4 local =
	    glm::inverse(glm::dmat4(parent.GetScene().MeasureParent(parent.m_Slot))) * glm::dmat4(world);
	if (!std::isfinite(glm::dot(local * glm::vec4(1.0f), glm::vec4(1.0f))))
		throw Error("'{}' cannot take that pose under a parent whose scale is 0. Give the parent a size first.",
		            GetName());
	return local;
}

void Entity::SetWorldMatrix(const glm::mat4& world) const
{
	GetTransform() = Transform::FromMatrix(ToLocal(world, GetParent()), GetTransform());
}

void Entity::SetWorldPosition(const glm::vec3& position) const
{
	GetTransform().Translation = ToLocal(Translate(position), GetParent())[3];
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
		local = Transform::FromMatrix(ToLocal(GetWorldMatrix(), parent), local);
	GetScene().Place(*this, parent, {});
	GetTransform() = local;
}

}
