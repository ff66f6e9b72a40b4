#include "Engine/World/Internal/PrefabInstance.h"

namespace Engine {

const PrefabPart::Component* PrefabPart::Find(ComponentType type) const
{
	const auto found =
	    std::ranges::find(Components, type, [](const Component& component) { return component.Info->Type; });
	return found == Components.end() ? nullptr : &*found;
}

uint64_t GetMemberID(uint64_t root, uint64_t part)
{
	const auto stir = [](uint64_t value) {
		value *= 0x9E3779B97F4A7C15;
		return value ^ (value >> 32);
	};
	return part == RootPartID ? root : std::max(stir(stir(stir(root)) ^ part), uint64_t(1));
}

InstanceMembers::InstanceMembers(Entity root, const PrefabContent& content) : Entities{root}, m_Content(content)
{
	for (const PrefabPart& part : std::span(content.Parts).subspan(1))
	{
		const Entity parent = Entities[part.Parent],
		             entity = root.GetScene().GetEntityByUUID(GetMemberID(root.GetUUID(), part.ID));
		Entities.push_back(parent && entity && entity.GetParent() == parent ? entity : Entity());
	}
}

Entity InstanceMembers::Translate(Entity source) const
{
	if (!m_Content.Source->FollowReference(source))
		return {};
	// By its ID, so that a part that was moved out of the instance is still found.
	const Scene& scene = Entities[0].GetScene();
	const PrefabPart& part = m_Content.Parts[m_Content.IndexOfSlot.at(source.GetSlot())];
	return scene.MakeReference(scene.GetEntityByUUID(GetMemberID(Entities[0].GetUUID(), part.ID)));
}

FieldValues InstanceMembers::Capture(const PrefabPart::Component& component) const
{
	FieldValues values = CaptureFields(component.Info->Bind(component.Value));
	RedirectReferences(values, [&](Entity source) { return Translate(source); });
	return values;
}

FieldValues InstanceMembers::FindOverrides(const PrefabPart::Component& component, void* own) const
{
	const Scene& scene = Entities[0].GetScene();
	FieldValues values = CaptureFields(component.Info->Bind(own));
	RedirectReferences(values, [&](Entity held) {
		return scene.GetAwaitedID(held) ? held : scene.MakeReference(scene.FollowReference(held));
	});
	const FieldValues usual = Capture(component);
	FieldValues overrides = FindChanges(usual, values);
	if (overrides.empty())
		return overrides;
	// Setting one field may reset others, as choosing another script does. Then it takes them all to come back to this.
	const Ref<void> trial = component.Info->MakeDefault();
	const FieldList trialFields = component.Info->Bind(trial.get());
	ApplyFields(trialFields, usual);
	ApplyFields(trialFields, overrides);
	return CaptureFields(trialFields) == values ? overrides : values;
}

bool InstanceMembers::HasUsualChildren(size_t index) const
{
	Entity child = Entities[index].GetFirstChild();
	for (const size_t part : m_Content.Parts[index].Children)
	{
		if (!Entities[part])
			continue;
		if (child != Entities[part])
			return false;
		child = child.GetNextSibling();
	}
	return !child;
}

}
