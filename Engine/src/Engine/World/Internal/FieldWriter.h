#pragma once

#include "Engine/World/Components.h"
#include "Engine/World/Fields/FieldValues.h"
#include "Engine/World/SceneFile.h"

namespace Engine {

/// Writes JSON with one field a line, so that an edit is a line of a diff.
class FieldWriter final : public Fields
{
public:
	FieldWriter(Scene& scene, std::filesystem::path file, SceneFile::Unsavable unsavable)
	    : m_Scene(scene), m_File(std::move(file)), m_Unsavable(unsavable)
	{
	}

	/// Starts a line, and returns the text to append its value to. An item of a list gets no key.
	std::string& Key(std::string_view key);
	std::string& NewLine();
	void Open(const char* bracket);
	void Close(const char* bracket);
	/// An object that is left out if `writeMembers` writes nothing.
	void WriteUnlessEmpty(std::string_view key, const std::function<void()>& writeMembers);

	static void AppendText(std::string& json, std::string_view text);
	static void AppendID(std::string& json, uint64_t id);
	/// Throws Error for an asset with no file, or with a name that JSON cannot hold.
	const std::string& QuotePath(std::string_view field, const std::filesystem::path& fullPath);

	/// Writes the members of a component's object. With `only`, it is just those fields.
	void WriteFields(Entity entity, const ComponentInfo& info, void* component, const FieldValues* only);

	void RefuseToSave(std::string_view reason) override;

	std::string Text;

private:
	void VisitBool(FieldName name, bool& value) override;
	void VisitInt(FieldName name, int& value, std::optional<Range>) override;
	void VisitFloats(FieldName name, std::span<float> values, bool, std::optional<Range>) override;
	void VisitText(FieldName name, std::string& value, bool, const ListOptions*) override;
	void VisitEntity(FieldName name, Entity& entity) override;
	void VisitAsset(FieldName name, Ref<void>& asset, const AssetKind& kind) override;
	void VisitGroup(FieldName name, const FieldList& listMembers) override;
	void VisitList(FieldName name, const Items& items) override;

	bool IsWanted(FieldName name) const { return !m_Only || FindField(*m_Only, name.Key); }
	void AppendFloat(float value);
	void WriteUnknownMembers(const FieldList& listKnown);
	/// Whether the field of a new component of the present type is null.
	bool StartsNull(FieldName name);
	/// Empty for one that the engine itself provides.
	std::string DescribeAsset(std::string_view field, const Ref<void>& asset, const AssetKind& kind);
	std::string DescribeTexture(std::string_view field, const Ref<Texture2D>& texture);

	Scene& m_Scene;
	std::filesystem::path m_File;
	SceneFile::Unsavable m_Unsavable;

	size_t m_Depth = 0;
	bool m_First = true, m_InList = false;
	const ComponentInfo* m_Info = nullptr;
	const FieldValues* m_Only = nullptr;
	const UnknownData* m_Unknown = nullptr;
	/// As UnknownData has it.
	std::vector<std::string> m_Place;

	std::unordered_map<ComponentType, FieldValues> m_Defaults;
	std::unordered_map<const void*, std::string> m_AssetTexts;
	StringMap<std::string> m_QuotedPaths;
};

}
