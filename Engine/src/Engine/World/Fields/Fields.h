#pragma once

#include "Engine/Assets/Assets.h"
#include "Engine/Renderer/Geometry/VertexArray.h"
#include "Engine/Renderer/Shader.h"
#include "Engine/Renderer/Texture.h"
#include "Engine/World/Entity.h"

#include <functional>

namespace Engine {

class Fields;

/// Shows something's fields to a Fields.
using FieldList = std::function<void(Fields&)>;

/// What a field is called: `"Speed"`, or `{"Speed", "Top speed"}` to show another name than files keep.
struct FieldName
{
	template<std::convertible_to<std::string_view> Text>
	FieldName(const Text& key) : Key(key), Label(Key)
	{
	}
	FieldName(std::string_view key, std::string_view label) : Key(key), Label(label) {}

	std::string_view Key, Label;
};

/// Is shown each field of a component. One list of fields gives a component its editor, its saving and its loading.
class Fields
{
public:
	/// The ends of a number's slider. Code and files may go past them.
	struct Range
	{
		float Min, Max;
		/// For a range that spans powers of ten.
		bool Logarithmic = false;
	};
	using ListOptions = std::function<std::vector<std::string>()>;

	virtual ~Fields() = default;

	void operator()(FieldName name, bool& value) { VisitBool(name, value); }
	void operator()(FieldName name, int& value, std::optional<Range> range = {}) { VisitInt(name, value, range); }
	void operator()(FieldName name, float& value, std::optional<Range> range = {})
	{
		VisitFloats(name, {&value, 1}, false, range);
	}
	template<glm::length_t L>
	void operator()(FieldName name, glm::vec<L, float>& value)
	{
		VisitFloats(name, {&value.x, L}, false, {});
	}
	template<glm::length_t L>
	void Color(FieldName name, glm::vec<L, float>& value)
	{
		VisitFloats(name, {&value.x, L}, true, {});
	}

	void operator()(FieldName name, std::string& value) { VisitText(name, value, false, nullptr); }
	/// Text of several lines.
	void Paragraph(FieldName name, std::string& value) { VisitText(name, value, true, nullptr); }
	/// Text that the inspector picks from a list.
	void Choice(FieldName name, std::string& value, const ListOptions& options)
	{
		VisitText(name, value, false, &options);
	}
	/// An enumeration that counts from 0, by the names of its values.
	template<typename Enum, size_t Count>
	void Choice(FieldName name, Enum& value, const std::array<const char*, Count>& names)
	{
		value = Enum(ChooseIndex(name, size_t(value), names));
	}

	/// Another entity of the same scene. It follows copies and prefabs.
	void operator()(FieldName name, Entity& entity) { VisitEntity(name, entity); }

	void operator()(FieldName name, Ref<Texture2D>& texture) { VisitAs({AssetKind::Form::Texture}, name, texture); }
	void operator()(FieldName name, Ref<Shader>& shader) { VisitAs({AssetKind::Form::Shader}, name, shader); }
	/// One from the MeshLibrary or from a Model.
	void operator()(FieldName name, Ref<VertexArray>& mesh) { VisitAs({AssetKind::Form::Mesh}, name, mesh); }
	/// A Font, a Model, a Prefab, or a type of yours.
	template<FileAsset T>
	void operator()(FieldName name, Ref<T>& asset)
	{
		VisitAs(AssetKind::Of<T>(), name, asset);
	}

	/// Fields that belong together, as those of a struct. With an empty label they are shown under no heading.
	void Group(FieldName name, const FieldList& listMembers) { VisitGroup(name, listMembers); }
	/// A struct that lists its own fields.
	template<typename T>
	auto operator()(FieldName name, T& value) -> decltype(value.ListFields(*this))
	{
		Group(name, [&](Fields& members) { value.ListFields(members); });
	}
	void operator()(FieldName name, Transform& transform);

	/// A list of any of these.
	template<typename T>
	void operator()(FieldName name, std::vector<T>& items)
	{
		VisitVector(name, items, [](T& item, Fields& fields) { fields("", item); });
	}
	/// A list of structs, whose fields `listMembers(item, fields)` lists.
	template<typename T, typename ListMembers>
	void List(FieldName name, std::vector<T>& items, const ListMembers& listMembers)
	{
		VisitVector(name, items, [&](T& item, Fields& fields) {
			fields.Group("", [&](Fields& members) { listMembers(item, members); });
		});
	}

	/// For a value that a file cannot hold. A save fails with this reason, and all else goes on.
	virtual void RefuseToSave(std::string_view /*reason*/) {}
	/// For a name that this app does not know. A load warns of it, once.
	virtual void WarnOfUnknown(std::string_view /*kind*/, const std::string& /*name*/, const ListOptions& /*known*/) {}

	/// @cond
	/// How an asset is named and loaded.
	struct AssetKind
	{
		enum class Form : uint8_t
		{
			Texture,
			Shader,
			Mesh,
			File
		};

		template<typename T>
		static AssetKind Of()
		{
			return {
			    Form::File, &typeid(T),
			    [](const std::filesystem::path& path) -> Ref<void> { return Assets::Get<T>(path); },
			    [](const void* asset) -> std::filesystem::path { return static_cast<const T*>(asset)->GetFullPath(); },
			    []([[maybe_unused]] const void* asset) {
				    if constexpr (requires { T::GetDefault(); })
					    return asset == T::GetDefault().get();
				    return false;
			    }};
		}

		Form Is;
		// Only for a File.
		const std::type_info* Type = nullptr;
		Ref<void> (*Load)(const std::filesystem::path&) = nullptr;
		std::filesystem::path (*GetFullPath)(const void*) = nullptr;
		bool (*IsBuiltIn)(const void*) = nullptr;
	};

	/// A vector of any type. Each item is one field, with an empty name.
	struct Items
	{
		size_t Count;
		std::function<void(size_t)> Resize;
		std::function<void(size_t, size_t)> Swap;
		std::function<void(size_t, Fields&)> ListItem;
	};
	/// @endcond

protected:
	// A kind of Fields overrides those that concern it. The last two go through what they hold, and the rest do
	// nothing.
	virtual void VisitBool(FieldName, bool&) {}
	virtual void VisitInt(FieldName, int&, std::optional<Range>) {}
	virtual void VisitFloats(FieldName, std::span<float>, bool /*isColor*/, std::optional<Range>) {}
	virtual void VisitText(FieldName, std::string&, bool /*isParagraph*/, const ListOptions*) {}
	virtual void VisitEntity(FieldName, Entity&) {}
	virtual void VisitAsset(FieldName, Ref<void>&, const AssetKind&) {}
	virtual void VisitGroup(FieldName, const FieldList& listMembers) { listMembers(*this); }
	virtual void VisitList(FieldName name, const Items& items);

private:
	size_t ChooseIndex(FieldName name, size_t index, std::span<const char* const> names);

	template<typename T>
	void VisitAs(const AssetKind& kind, FieldName name, Ref<T>& asset)
	{
		Ref<void> untyped = asset;
		VisitAsset(name, untyped, kind);
		if (untyped != asset)
			asset = std::static_pointer_cast<T>(untyped);
	}

	template<typename T, typename ListItem>
	void VisitVector(FieldName name, std::vector<T>& items, const ListItem& listItem)
	{
		VisitList(name, {items.size(), [&](size_t count) { items.resize(count); },
		                 [&](size_t a, size_t b) {
			                 std::iter_swap(items.begin() + ptrdiff_t(a), items.begin() + ptrdiff_t(b));
		                 },
		                 [&](size_t index, Fields& fields) {
			                 if constexpr (std::is_same_v<T, bool>)
			                 {
				                 bool item = items[index]; // A vector packs its bools, and has no reference to give.
				                 listItem(item, fields);
				                 items[index] = item;
			                 }
			                 else
				                 listItem(items[index], fields);
		                 }});
	}
};

}
