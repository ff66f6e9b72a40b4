#pragma once

#include "Engine/World/Fields/Fields.h"

namespace Engine::UI {

/// What the hierarchy's rows are dragged as. It holds an Entity.
constexpr const char* EntityPayload = "Entity";

/// Shows a widget for each field.
class FieldEditor final : public Fields
{
public:
	/// Entity fields are chosen from this scene.
	explicit FieldEditor(Scene& scene) : m_Scene(scene) {}

	bool Changed = false;

private:
	void VisitBool(FieldName name, bool& value) override;
	void VisitInt(FieldName name, int& value, std::optional<Range> range) override;
	void VisitFloats(FieldName name, std::span<float> values, bool isColor, std::optional<Range> range) override;
	void VisitText(FieldName name, std::string& value, bool isParagraph, const ListOptions* options) override;
	void VisitEntity(FieldName name, Entity& entity) override;
	void VisitAsset(FieldName name, Ref<void>& asset, const AssetKind& kind) override;
	void VisitGroup(FieldName name, const FieldList& listMembers) override;
	void VisitList(FieldName name, const Items& items) override;

	std::string_view GetLabel(FieldName name) const
	{
		return name.Label.empty() ? std::string_view(m_ItemLabel) : name.Label;
	}
	const char* StartRow(FieldName name) const;
	void EditMesh(FieldName name, Ref<void>& asset);
	void ListEntities(Entity& entity);

	Scene& m_Scene;
	/// For the item of a list that is being shown.
	std::string m_ItemLabel;
};

}
