#pragma once

#include "Engine/World/Components.h"

#include <nlohmann/json.hpp>

namespace Engine {

/// Takes fields out of JSON, so that what remains is what nobody knew. A missing field keeps its value.
class FieldReader final : public Fields
{
public:
	using Json = nlohmann::json;

	/// The scene file that assets are named from, and its format.
	FieldReader(std::filesystem::path file, int version) : m_File(std::move(file)), m_Version(version) {}

	[[noreturn]] static void FailType(std::string_view name, std::string_view expected, const Json& found);
	static uint64_t ToID(std::string_view name, const Json& json);

	/// Fields come from this object from now on.
	void Start(std::string_view name, Json& object);
	std::optional<Json> Take(std::string_view name);
	/// Throws Error, with the nearest of these names, if a field has not been taken.
	void RefuseLeftovers(const std::vector<std::string>& known) const;
	std::filesystem::path ToPath(std::string_view name, const Json& json);

	/// Adds or changes each component that the object names, and removes those that are null. It runs no hook.
	void ReadComponents(Entity entity, Json& components);
	/// Entity fields hold only IDs until this is called, since their entities may come later in the file.
	void ResolveReferences();

	void WarnOfUnknown(std::string_view kind, const std::string& name, const ListOptions& known) override;

private:
	void VisitBool(FieldName name, bool& value) override;
	void VisitInt(FieldName name, int& value, std::optional<Range>) override;
	void VisitFloats(FieldName name, std::span<float> values, bool, std::optional<Range>) override;
	void VisitText(FieldName name, std::string& value, bool, const ListOptions*) override;
	void VisitEntity(FieldName name, Entity& entity) override;
	void VisitAsset(FieldName name, Ref<void>& asset, const AssetKind& kind) override;
	void VisitGroup(FieldName name, const FieldList& listMembers) override;
	void VisitList(FieldName name, const Items& items) override;

	template<typename T>
	void Read(FieldName name, T& value, bool (Json::*isRight)() const noexcept, const char* expected);
	/// Reads a component or a group, whose name is last in m_Place, and keeps the members that it does not list.
	void ReadMembers(Json& object, const FieldList& listMembers);
	void Warn(std::string_view kind, const std::string& name, const ListOptions& known);
	/// The key, or for an item of a list the list's key.
	std::string_view Describe(FieldName name) const
	{
		return m_Item ? std::string_view(m_Place[m_Place.size() - 2]) : name.Key;
	}

	// In AssetReading.cpp.
	Ref<void> LoadAsset(std::string_view name, Json& json, const AssetKind& kind);
	Ref<Texture2D> LoadTexture(std::string_view name, Json& json);
	Ref<Texture2D> LoadModelTexture(std::string_view name, Json& json);
	Ref<Model> LoadModel(Json& origin, const std::string& variant = {});
	void TakeSampling(std::string_view name, Json& object, TextureSpecification& settings) const;

	std::filesystem::path m_File;
	int m_Version;

	Json::object_t* m_Object = nullptr;
	/// While set, it is the value of the next field.
	Json* m_Item = nullptr;
	Entity m_Entity;
	ComponentType m_Type = 0;
	bool m_HasUnknownName = false;
	/// The component's name, then each group's, list's and item's.
	std::vector<std::string> m_Place;

	std::vector<std::pair<Entity, ComponentType>> m_Unresolved;
	std::set<std::string> m_Warned;
	/// By their text, so that the disk is asked once for each.
	StringMap<Ref<void>> m_Assets;
	StringMap<Ref<Model>> m_Models;
	StringMap<std::filesystem::path> m_Paths;
};

}
